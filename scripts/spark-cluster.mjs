// A standalone Spark cluster for tests and benchmarks, from SPARK_HOME: a master, two workers and a Spark Connect
// server, all on loopback. `start FOLDER [--large]` prints its URL, and `stop FOLDER` ends it.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const HOST = "127.0.0.1";
const START_SECONDS = 240;

/** Where a large cluster logs each task's figures, as a JSON object on each line. */
const eventsFolder = (folder) => join(folder, "events");

const SIZES = {
  // Tests run thousands of tiny queries, on which the JVM's optimising compiler costs more than it saves.
  small: {
    driver: "1500m",
    executor: "1g",
    java: "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
    settings: () => ({ "spark.sql.shuffle.partitions": 4, "spark.sql.ui.explainMode": "simple" }),
  },
  large: {
    driver: "2g",
    executor: "3g",
    java: "-XX:+UseSerialGC",
    settings: (folder) => ({
      "spark.sql.shuffle.partitions": 16,
      "spark.eventLog.enabled": true,
      "spark.eventLog.dir": eventsFolder(folder),
      "spark.eventLog.compress": false,
      "spark.eventLog.rolling.enabled": false,
    }),
  },
};

const recordPath = (folder) => join(folder, "cluster.json");

/** `{ url, staging, master, size, pids }`. The URL holds the server's token. */
export const readCluster = (folder) => JSON.parse(readFileSync(recordPath(folder), "utf8"));

const writeCluster = (folder, cluster) => writeFileSync(recordPath(folder), JSON.stringify(cluster), { mode: 0o600 });

function freePort() {
  return new Promise((found) => {
    const server = createServer().listen(0, HOST, () => {
      const { port } = server.address();
      server.close(() => found(port));
    });
  });
}

function answers(port) {
  return new Promise((known) => {
    const socket = connect(port, HOST, () => socket.end(() => known(true))).on("error", () => known(false));
  });
}

function isAlive(pid) {
  try {
    return process.kill(-pid, 0);
  } catch {
    return false;
  }
}

/** Each program leads a process group, so that a worker's executors end with it. */
function launch(folder, name, [program, ...words], env = {}) {
  const log = openSync(join(folder, `${name}.log`), "a");
  const child = spawn(join(process.env.SPARK_HOME, "bin", program), words, {
    cwd: folder,
    detached: true,
    stdio: ["ignore", log, log],
    env: {
      ...process.env,
      SPARK_LOCAL_IP: HOST,
      SPARK_CONF_DIR: folder,
      SPARK_LOCAL_DIRS: join(folder, "local"),
      SPARK_DAEMON_MEMORY: "256m",
      SPARK_DAEMON_JAVA_OPTS: `${SIZES.small.java} -Dspark.master.rest.enabled=false`,
      ...env,
    },
  });
  child.unref();
  closeSync(log);
  const cluster = readCluster(folder);
  writeCluster(folder, { ...cluster, pids: { ...cluster.pids, [name]: child.pid } });
  return child.pid;
}

export function startWorker(folder, name) {
  const { master, size } = readCluster(folder);
  const resources = ["--cores", "1", "--memory", SIZES[size].executor, "--work-dir", join(folder, name)];
  const address = ["--host", HOST, "--webui-port", "0"];
  launch(folder, name, ["spark-class", "org.apache.spark.deploy.worker.Worker", ...address, ...resources, master]);
}

/** Ends one program of the cluster without warning, as a machine that fails would. */
export async function stopProgram(folder, name) {
  const { pids, ...cluster } = readCluster(folder);
  const { [name]: pid, ...others } = pids;
  if (isAlive(pid)) process.kill(-pid, "SIGKILL");
  writeCluster(folder, { ...cluster, pids: others });
}

function serverSettings(folder, port, { executor, java, settings }) {
  return {
    "spark.driver.host": HOST,
    "spark.driver.bindAddress": HOST,
    "spark.connect.grpc.binding.address": HOST,
    "spark.connect.grpc.binding.port": port,
    "spark.ui.enabled": false,
    "spark.executor.memory": executor,
    "spark.executor.extraJavaOptions": java,
    "spark.locality.wait": 0,
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.warehouse.dir": join(folder, "warehouse"),
    "spark.sql.codegen.cache.maxEntries": 5000,
    "spark.sql.ui.retainedExecutions": 10,
    ...settings(folder),
  };
}

export async function stopCluster(folder) {
  if (!existsSync(recordPath(folder))) return;
  for (const name of Object.keys(readCluster(folder).pids)) await stopProgram(folder, name);
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** `folder` must not exist yet. It takes the logs and the staging folder, and goes when the cluster stops. */
export async function startCluster(folder, size = "small") {
  if (!process.env.SPARK_HOME) throw new Error("Set SPARK_HOME to the folder where Spark 4 is installed.");
  mkdirSync(folder, { mode: 0o700 });
  const [masterPort, port] = await Promise.all([freePort(), freePort()]);
  const token = randomBytes(16).toString("hex");
  const master = `spark://${HOST}:${masterPort}`;
  const staging = join(folder, "staging");
  for (const inner of [staging, eventsFolder(folder)]) mkdirSync(inner);
  writeCluster(folder, { url: `sc://${HOST}:${port}/;token=${token}`, staging, master, size, pids: {} });
  writeFileSync(
    join(folder, "log4j2.properties"),
    "rootLogger = warn, out\nappender.out.type = Console\nappender.out.name = out\n",
  );

  const address = ["--host", HOST, "--port", String(masterPort), "--webui-port", "0"];
  launch(folder, "master", ["spark-class", "org.apache.spark.deploy.master.Master", ...address]);
  startWorker(folder, "worker-1");
  startWorker(folder, "worker-2");
  const { driver, java } = SIZES[size];
  const settings = Object.entries(serverSettings(folder, port, SIZES[size]));
  const server = launch(
    folder,
    "server",
    [
      "spark-submit",
      ...["--master", master],
      ...settings.flatMap(([name, value]) => ["--conf", `${name}=${value}`]),
      ...["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"],
    ],
    { SPARK_CONNECT_AUTHENTICATE_TOKEN: token, SPARK_DAEMON_MEMORY: driver, SPARK_DAEMON_JAVA_OPTS: java },
  );
  for (const deadline = Date.now() + START_SECONDS * 1000; !(await answers(port)); await sleep(250)) {
    if (isAlive(server) && Date.now() < deadline) continue;
    const log = readFileSync(join(folder, "server.log"), "utf8");
    await stopCluster(folder);
    throw new Error(`Spark did not start. Its log ends:\n${log.slice(-2000)}`);
  }
  return readCluster(folder);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [action, folder, flag] = process.argv.slice(2);
  if (action === "start" && folder) {
    const { url, staging } = await startCluster(resolve(folder), flag === "--large" ? "large" : "small");
    console.log(`engine: { spark: { url: "${url}", staging: "${staging}" } }`);
  } else if (action === "stop" && folder) {
    await stopCluster(resolve(folder));
  } else {
    console.error("Usage: node scripts/spark-cluster.mjs start FOLDER [--large] | stop FOLDER");
    process.exitCode = 2;
  }
}
