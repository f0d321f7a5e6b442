import { tmpdir } from "node:os";
import { join } from "node:path";
import { startCluster, stopCluster } from "../../scripts/spark-cluster.mjs";

/** SPARK_CLUSTER can name the folder of a cluster that is already running, which saves starting one each time. */
export default async function () {
  if (process.env.SPARK_CLUSTER) return undefined;
  const folder = join(tmpdir(), `onefold-spark-${process.pid}`);
  await startCluster(folder);
  process.env.SPARK_CLUSTER = folder;
  return () => stopCluster(folder);
}
