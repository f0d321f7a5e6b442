import { readCluster } from "../../scripts/spark-cluster.mjs";

export const CLUSTER_FOLDER = process.env.SPARK_CLUSTER;

const { url, staging } = readCluster(CLUSTER_FOLDER);

export const spark = { url, staging };
