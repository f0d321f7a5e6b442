import type { ConnectionOptions } from "node:tls";
import pg from "pg";
import pgpass from "pgpass";
import { messageOf, OnefoldError } from "../../core/errors.js";
import { type Address, labelOf } from "./address.js";
import { isOutage, postgresError } from "./errors.js";
import { tlsAttempts } from "./tls.js";

const CONNECT_SECONDS = 15;
const KEEPALIVE_MS = 30_000;

/** `pg` binds the channel when it can and goes on when it cannot, so `channel_binding=require` is enforced here. */
function requireChannelBinding({ connection }: pg.Client): void {
  let proven = false;
  const refuse = (): void => {
    const message = "channel_binding=require needs TLS and SCRAM authentication, which the server did not offer.";
    connection.stream.destroy(new OnefoldError("io", message));
  };
  connection.on("authenticationCleartextPassword", refuse).on("authenticationMD5Password", refuse);
  connection.on("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) => {
    if (!mechanisms.includes("SCRAM-SHA-256-PLUS")) refuse();
  });
  connection.on("authenticationSASLFinal", () => {
    proven = true;
  });
  connection.on("authenticationOk", () => proven || refuse());
}

/** Asked for only if the server wants a password. */
async function storedPassword({ host, port, database, user }: pg.Client): Promise<string> {
  const password = await new Promise<string | undefined>((found) => pgpass({ host, port, database, user }, found));
  if (password === undefined) throw new Error("it asks for a password, and neither the url nor ~/.pgpass has one");
  return password;
}

async function attempt(address: Address, ssl: ConnectionOptions | false, signal: AbortSignal): Promise<pg.Client> {
  signal.throwIfAborted();
  const client: pg.Client = new pg.Client({
    host: address.host,
    port: Number(address.port),
    user: address.user,
    password: address.password ?? (() => storedPassword(client)),
    database: address.dbname,
    options: address.options,
    application_name: address.application_name ?? "onefold",
    connectionTimeoutMillis: Number(address.connect_timeout ?? CONNECT_SECONDS) * 1000,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEPALIVE_MS,
    enableChannelBinding: address.channel_binding !== "disable",
    ssl,
  });
  // A lost connection also fails the statement under way, which is where it is reported.
  client.on("error", () => {});
  if (address.channel_binding === "require") requireChannelBinding(client);
  const hangUp = (): void => void client.connection.stream.destroy();
  signal.addEventListener("abort", hangUp);
  try {
    await client.connect();
    return client;
  } catch (error) {
    hangUp();
    throw error;
  } finally {
    signal.removeEventListener("abort", hangUp);
  }
}

/** Connects with and without TLS as `sslmode` allows. */
export async function connect(address: Address, signal: AbortSignal): Promise<pg.Client> {
  const failures: unknown[] = [];
  for (const ssl of tlsAttempts(address)) {
    try {
      return await attempt(address, ssl, signal);
    } catch (error) {
      failures.push(error);
      // A wrong password is not sent again in the clear.
      if (isOutage(error) || (error as pg.DatabaseError).code === "28P01") break;
    }
  }
  const aboutEncryption = /does not support SSL|no pg_hba.conf entry/;
  const telling = failures.find((error) => !aboutEncryption.test(messageOf(error))) ?? failures.at(-1);
  throw postgresError(telling, labelOf(address));
}
