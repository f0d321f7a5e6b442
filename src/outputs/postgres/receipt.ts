import { readFile, rename, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { OnefoldError } from "../../core/errors.js";
import type { Address } from "../../engines/postgres/address.js";
import { Session, type SessionOptions } from "../../engines/postgres/session.js";

/** Long enough for the server's keepalives to notice that the machine of an earlier run has gone. */
const WAIT_MS = 15 * 60_000;
const POLL_MS = 200;

/** Saves the id of the session's transaction, by which a later run can ask the server whether it committed. */
export async function writeReceipt(
  session: Session,
  address: Address,
  options: SessionOptions,
  path: string,
): Promise<void> {
  const [{ id }] = await session.query<{ id: string }>("SELECT txid_current() AS id");
  // After a crash the server issues again any id that had not reached its log, and another's commit would pass for
  // ours. A later transaction that writes and commits puts this id behind it for good.
  await Session.use(address, "write", options, async (later) => {
    await later.execute(`SET LOCAL synchronous_commit = local;
      DO $$ BEGIN CREATE TEMP TABLE onefold_flush () ON COMMIT DROP;
      EXCEPTION WHEN insufficient_privilege THEN PERFORM pg_logical_emit_message(true, 'onefold', ''); END $$`);
    await later.commit();
  });
  await writeFile(`${path}.new`, id, { flush: true });
  await rename(`${path}.new`, path);
}

/** Whether the receipt's transaction committed, once it has ended. Nothing, if the server no longer knows. */
export async function hasCommitted(session: Session, path: string, signal: AbortSignal): Promise<boolean | undefined> {
  const id = await readFile(path, "utf8");
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(POLL_MS, undefined, { signal })) {
    // An id that the server has yet to issue belongs to a history that it has lost, as after a restore.
    const [{ status }] = await session.query<{ status: string | null }>(
      "SELECT CASE WHEN $1::bigint < txid_current() THEN txid_status($1) ELSE 'aborted' END AS status",
      [id],
    );
    if (status !== "in progress") return status === null ? undefined : status === "committed";
  }
  throw new OnefoldError("io", `Its transaction, number ${id}, is still open on the server. End that session.`);
}
