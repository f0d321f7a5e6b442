import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";

export const PASSWORD = "s3cret-pa55";

const DEBIAN_FOLDER = "/usr/lib/postgresql";
const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER).sort((a, b) => b - a) : [];

/** The folder of the installed server's programs. */
export const POSTGRES_BIN = [
  ...(process.env.PATH ?? "").split(delimiter),
  ...versions.map((version) => join(DEBIAN_FOLDER, version, "bin")),
]
  .filter((folder) => existsSync(join(folder, "initdb")))
  .map((folder) => dirname(realpathSync(join(folder, "initdb"))))
  .at(0);

/** PostgreSQL refuses to run as root. */
function serverUser() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await new Promise((closed) => probe.close(closed));
  return port;
}

/** Polls until `condition` gives something. */
export async function until(condition) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(20)) {
    const found = await condition();
    if (found) return found;
  }
  throw new Error(`Still waiting for ${condition}`);
}

/** Runs statements on a connection of their own. The last one's rows come as arrays of PostgreSQL's own text. */
export async function runSql(url, text) {
  const client = new pg.Client({ connectionString: url, types: { getTypeParser: () => String } });
  client.on("error", () => {});
  await client.connect();
  try {
    return [await client.query({ text, rowMode: "array" })].flat().at(-1).rows;
  } finally {
    await client.end();
  }
}

/** Starts a new server on a free loopback port. `files` go into its data folder, and `settings` on its command line. */
export async function startPostgres({ settings = {}, files = {} } = {}) {
  const user = serverUser();
  const folder = mkdtempSync(join(tmpdir(), "onefold-postgres-"));
  const data = join(folder, "data");
  const handOver = (path) => user.uid && chownSync(path, user.uid, user.gid);
  const save = (path, content) => {
    writeFileSync(path, content, { mode: 0o600 });
    handOver(path);
  };
  handOver(folder);
  save(join(folder, "password"), PASSWORD);
  const setUp = ["-U", "tester", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--locale=C", "--no-sync"];
  await promisify(execFile)(join(POSTGRES_BIN, "initdb"), ["-D", data, ...setUp], { ...user, cwd: folder });
  for (const [name, content] of Object.entries(files)) save(join(data, name), content);

  const port = await freePort();
  const all = {
    port,
    listen_addresses: "127.0.0.1",
    unix_socket_directories: "",
    fsync: "off",
    timezone: "UTC",
    ...settings,
  };
  const options = Object.entries(all).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  const urlOf = (database) => `postgres://tester:${PASSWORD}@127.0.0.1:${port}/${database}`;
  let child: ChildProcess;
  let schemas = 0;
  const quit = () => child.kill("SIGQUIT");
  const server = {
    port,
    url: urlOf("postgres"),
    sql: (text) => runSql(server.url, text),
    async start() {
      child = spawn(join(POSTGRES_BIN, "postgres"), ["-D", data, ...options], {
        ...user,
        cwd: folder,
        stdio: "ignore",
      });
      process.once("exit", quit);
      await until(() => server.sql("SELECT 1").catch(() => undefined));
    },
    /** Stops at once, as in a crash. */
    async stop() {
      process.off("exit", quit);
      if (quit()) await once(child, "exit");
    },
    async remove() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
    /** A URL whose tables no other test sees, after running `statements` there. */
    async schema(statements = "") {
      const name = `test_${++schemas}`;
      const url = `${server.url}?options=-csearch_path%3D${name}`;
      await runSql(url, `CREATE SCHEMA ${name}; ${statements}`);
      return { name, url, sql: (text) => runSql(url, text) };
    },
  };
  await server.start();
  return server;
}
