import { defineConfig } from "vitest/config";
import { isAvailable } from "./test/support/needs.js";

const hasSpark = isAvailable("Spark (SPARK_HOME)", Boolean(process.env.SPARK_HOME));

const project = (name, include, more = {}) => ({
  test: { name, include, testTimeout: 900_000, hookTimeout: 900_000, ...more },
});

/** These files also run on the local engine, with `npm test`. Here every pipeline in them is sent to the cluster. */
const shared = (name, include) => project(name, include, { setupFiles: "test/spark/send-to-cluster.ts" });

export default defineConfig({
  test: hasSpark
    ? {
        globalSetup: "test/spark/start-cluster.ts",
        maxWorkers: 3,
        projects: [
          project("cluster", ["test/spark/*.test.ts"]),
          shared("steps", ["test/{steps,tables}/*.test.ts", "test/outputs/partitions.test.ts"]),
          shared("resolve", ["test/resolve/{resolve,survivorship,match,ids}.test.ts"]),
        ],
      }
    : { include: [], passWithNoTests: true },
});
