import { defineConfig } from "vitest/config";
import { isAvailable } from "./test/support/needs.js";

/** These files also run on the local engine, with `npm test`. Here every pipeline in them is sent to the cluster. */
const SHARED = ["test/{steps,tables,resolve}/*.test.ts", "test/outputs/partitions.test.ts"];

const common = { testTimeout: 600_000, hookTimeout: 600_000 };
const hasSpark = isAvailable("Spark (SPARK_HOME)", Boolean(process.env.SPARK_HOME));

export default defineConfig({
  test: hasSpark
    ? {
        globalSetup: "test/spark/start-cluster.ts",
        maxWorkers: 3,
        projects: [
          { test: { ...common, name: "shared", include: SHARED, setupFiles: "test/spark/send-to-cluster.ts" } },
          { test: { ...common, name: "spark", include: ["test/spark/*.test.ts"] } },
        ],
      }
    : { include: [], passWithNoTests: true },
});
