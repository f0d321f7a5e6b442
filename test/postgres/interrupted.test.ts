import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasPostgres, usePostgres } from "../support/postgres.js";
import { PASSWORD, until } from "../support/postgres-server.js";
import { CLI, csv, failure, makeProject } from "../support/project.js";

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? [join(entry.parentPath, entry.name)] : [],
  );

/** Passes traffic on to the server, but hands the COMMIT of a load to `relay.atCommit`, once, when that is set. */
async function startRelay(port) {
  const relay = {};
  const listener = createServer((client) => {
    const upstream = connect(port, "127.0.0.1");
    let hasLoaded = false;
    for (const [side, other] of [
      [client, upstream],
      [upstream, client],
    ])
      side.on("error", () => {}).on("close", () => other.destroy());
    upstream.pipe(client);
    client.on("data", (chunk) => {
      hasLoaded ||= chunk.includes("FROM STDIN");
      const { atCommit } = relay;
      if (!atCommit || !hasLoaded || !chunk.includes("COMMIT\0")) return upstream.write(chunk);
      relay.atCommit = undefined;
      upstream.unpipe(client).resume();
      atCommit(async () => {
        upstream.write(chunk);
        await once(upstream, "data");
      });
    });
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  return Object.assign(relay, { port: listener.address().port });
}

describe.runIf(hasPostgres)("a run that is cut off", () => {
  // A slow log writer leaves an uncommitted transaction out of the log when the server crashes.
  const server = usePostgres({ settings: { wal_writer_delay: "10s" } });

  async function appending() {
    const db = await server.schema("CREATE TABLE log (night int)");
    const relay = await startRelay(server.port);
    const env = { DB: `${db.url}&port=${relay.port}` };
    const project = makeProject({
      "onefold.yaml": {
        sources: { a: { file: "a.csv" } },
        outputs: [{ from: "a", postgres: { url: "${DB}", table: "log" }, mode: "append" }],
      },
    });
    const setNight = (night) => project.save({ "a.csv": csv("night", night) });
    return {
      project,
      db,
      nights: async () => (await db.sql("SELECT night FROM log ORDER BY 1")).flat(),
      run(night) {
        setNight(night);
        return project.run({ env });
      },
      /** Kills the real process as it sends its first load's COMMIT, which the server gets only if `delivered`. */
      async kill(night, delivered) {
        setNight(night);
        const child = spawn(process.execPath, [CLI, "run"], {
          cwd: project.folder,
          env: { ...process.env, ...env },
          stdio: "ignore",
        });
        relay.atCommit = async (deliver) => {
          if (delivered) await deliver();
          child.kill("SIGKILL");
        };
        expect((await once(child, "exit"))[1]).toBe("SIGKILL");
      },
    };
  }

  test.each([
    ["before", false],
    ["after", true],
  ])("just %s the database's commit has its rows appended exactly once", async (_, delivered) => {
    const job = await appending();
    await job.kill(1, delivered);
    expect(await job.nights()).toEqual(delivered ? ["1"] : []);
    const stored = filesIn(job.project.path(".onefold"));
    expect(stored.filter((path) => readFileSync(path).includes(PASSWORD))).toEqual([]);
    await job.run(2);
    expect(await job.nights()).toEqual(["1", "2"]);
    expect(filesIn(job.project.path(".onefold")).join()).not.toMatch(/postgres-0/);
  });

  test("again while it finishes the first, still appends once", async () => {
    const job = await appending();
    await job.kill(1, false);
    await job.kill(2, true);
    await job.run(3);
    expect(await job.nights()).toEqual(["1", "3"]);
  });

  test("does not take another's commit for its own after the server has crashed", async () => {
    const job = await appending();
    await job.kill(1, false);
    await server.stop();
    await server.start();
    for (let other = 0; other < 5; other++) await server.sql("SELECT txid_current()");
    await job.run(2);
    expect(await job.nights()).toEqual(["1", "2"]);
  });

  test("says how to give up a load that can no longer be done", async () => {
    const job = await appending();
    await job.kill(1, false);
    await job.db.sql("ALTER TABLE log ADD CHECK (night > 1)");
    const { message } = await failure(job.run(2));
    expect(message).toMatch(/load into log is unfinished.*violates check constraint/);
    rmSync(/delete (\S+)\./.exec(message)[1]);
    await job.run(2);
    expect(await job.nights()).toEqual(["2"]);
  });

  /** Stops the server once the run has got as far as the row at which the server sleeps. */
  async function stopDuring(running) {
    const failed = failure(running);
    await until(async () => (await server.sql("SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'")).length);
    await server.stop();
    const error = await failed.finally(server.start);
    expect(error).toMatchObject({ code: "io", message: expect.stringContaining("cannot be reached") });
  }

  test("by the server stopping in the middle of a read publishes none of the rows", async () => {
    const query =
      "SELECT n, CASE WHEN n = 50000 THEN pg_sleep(600)::text END AS nap FROM generate_series(1, 60000) AS n";
    const project = makeProject({
      "out.csv": "old",
      "onefold.yaml": {
        sources: { a: { postgres: { url: server.url, query } } },
        outputs: [{ from: "a", file: "out.csv" }],
      },
    });
    await stopDuring(project.run());
    expect(project.read("out.csv")).toBe("old");
  });

  test("by the server stopping in the middle of a load leaves the table as it was", async () => {
    const db = await server.schema(
      `CREATE TABLE t (n int CHECK (n <> 5000 OR pg_sleep(600) IS NULL), filler text); INSERT INTO t VALUES (-1)`,
    );
    const project = makeProject({
      "onefold.yaml": {
        sources: { a: { text: "a\n1\n" } },
        steps: { many: { sql: "SELECT range AS n, repeat('x', 200) AS filler FROM range(100000)" } },
        outputs: [
          { from: "many", postgres: { url: db.url, table: "t" } },
          { from: "a", file: "out.csv" },
        ],
      },
    });
    await stopDuring(project.run());
    expect(await db.sql("SELECT n FROM t")).toEqual([["-1"]]);
    expect(project.exists("out.csv")).toBe(false);
    expect(filesIn(project.path(".onefold")).join()).not.toMatch(/postgres-0/);
  });
});
