import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { parseAddress } from "../../src/engines/postgres/address.js";
import { run } from "../../src/index.js";
import { isAvailable } from "../support/needs.js";
import { hasPostgres, usePostgres } from "../support/postgres.js";
import { freePort, PASSWORD } from "../support/postgres-server.js";
import { failure } from "../support/project.js";

const hasOpenssl = isAvailable("OpenSSL", spawnSync("openssl", ["version"]).status === 0);

async function isEncrypted(url) {
  const query = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
  const { rows } = await run({ sources: { t: { postgres: { url, query } } }, outputs: [{ from: "t", rows: true }] });
  return rows.t[0].ssl;
}

describe("a PostgreSQL url", () => {
  test.each([
    [
      "postgresql://ann:p%2Fw%3F@[::1]:6000/my%20db",
      { user: "ann", password: "p/w?", host: "::1", port: "6000", dbname: "my db" },
    ],
    ["postgres://ann:a@b#c:d@db.test/shop?ssl=true", { password: "a@b#c:d", host: "db.test", sslmode: "require" }],
    ["postgres:///shop?host=/run/sockets&user=ann@corp", { host: "/run/sockets", user: "ann@corp", dbname: "shop" }],
  ])("%s is read", (url, expected) => {
    expect(parseAddress(url)).toMatchObject(expected);
  });

  test.each([
    "postgres://ann:12/hidden@db.test/shop",
    "postgres://ann:100%hidden@db.test/shop",
    "postgres://ann:hidden@db.test/shop?sslmod=require",
    "postgres://ann:hidden@db.test:99999/shop",
    "mysql://ann:hidden@db.test/shop",
  ])("%s is refused without being quoted", (url) => {
    expect(() => parseAddress(url)).toThrow(/^The PostgreSQL url (?!.*hidden)/);
  });

  test("a closed port and a server that never answers are named", async () => {
    const closed = await freePort();
    expect(await failure(isEncrypted(`postgres://ann@127.0.0.1:${closed}/shop`))).toMatchObject({
      code: "io",
      message: expect.stringContaining(`127.0.0.1:${closed}/shop cannot be reached`),
    });
    const silent = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
    onTestFinished(() => void silent.close());
    await once(silent, "listening");
    const error = await failure(
      isEncrypted(`postgres://ann@127.0.0.1:${silent.address().port}/shop?connect_timeout=1`),
    );
    expect(error.message).toMatch(/cannot be reached: timeout/);
  });
});

describe.runIf(hasPostgres && hasOpenssl)("sslmode", () => {
  const folder = mkdtempSync(join(tmpdir(), "onefold-tls-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  const certify = (name, subject) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", path(`${name}.key`)];
    execFileSync("openssl", ["req", "-x509", ...key, "-subj", `/CN=${subject}`, "-out", path(`${name}.crt`)], {
      stdio: "ignore",
    });
    return readFileSync(path(`${name}.crt`));
  };
  const server = usePostgres(() => {
    certify("stranger", "localhost");
    const files = {
      "server.crt": certify("server", "localhost"),
      "server.key": readFileSync(path("server.key")),
      "clients.crt": certify("client", "tester"),
      "pg_hba.conf": "hostssl template1 all 127.0.0.1/32 cert\nhost postgres all 127.0.0.1/32 scram-sha-256\n",
    };
    return { files, settings: { ssl: "on", ssl_ca_file: "clients.crt" } };
  });
  const urlWith = (parameters) => `${server.url}?${parameters.replace(/\w+\.(crt|key)/g, path)}`;

  test.each([
    ["", true],
    ["sslmode=disable", false],
    ["sslmode=allow", false],
    ["sslmode=require", true],
    ["sslmode=require&channel_binding=require", true],
    ["sslmode=verify-ca&sslrootcert=server.crt", true],
    ["sslmode=verify-full&sslrootcert=server.crt&host=localhost", true],
    ["sslmode=allow&dbname=template1&sslcert=client.crt&sslkey=client.key", true],
  ])("connects with ?%s, and TLS is %s", async (parameters, expected) => {
    expect(await isEncrypted(urlWith(parameters))).toBe(expected);
  });

  test.each([
    ["sslmode=require&sslrootcert=stranger.crt", "io", /certificate/],
    ["sslmode=verify-ca&sslrootcert=stranger.crt", "io", /certificate/],
    ["sslmode=verify-full&sslrootcert=server.crt", "io", /does not match/],
    ["sslmode=verify-full&host=localhost", "io", /certificate/],
    ["sslmode=disable&channel_binding=require", "io", /channel_binding=require needs TLS/],
    ["sslmode=verify-ca", "usage", /needs sslrootcert/],
    ["sslmode=require&sslrootcert=system", "usage", /needs sslmode=verify-full/],
    ["sslmode=required", "usage", /Did you mean require\?/],
    ["password=not-the-one", "io", /password authentication failed/],
  ])("refuses ?%s", async (parameters, code, message) => {
    const error = await failure(isEncrypted(urlWith(parameters)));
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(JSON.stringify(error.summary)).not.toMatch(new RegExp(`${PASSWORD}|not-the-one`));
  });

  test("takes a missing password from the password file", async () => {
    const url = server.url.replace(`:${PASSWORD}`, "");
    vi.stubEnv("PGPASSFILE", path("passwords"));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect((await failure(isEncrypted(url))).message).toMatch(/asks for a password/);
    writeFileSync(path("passwords"), `127.0.0.1:${server.port}:postgres:tester:${PASSWORD}\n`, { mode: 0o600 });
    expect(await isEncrypted(url)).toBe(true);
  });

  test("require never falls back when the server has no TLS", async () => {
    const refuser = createServer((socket) => socket.once("data", () => socket.end("N"))).listen(0, "127.0.0.1");
    onTestFinished(() => void refuser.close());
    await once(refuser, "listening");
    const error = await failure(isEncrypted(urlWith(`sslmode=require&port=${refuser.address().port}`)));
    expect(error.message).toMatch(/does not support SSL/);
  });
});
