import { expect, vi } from "vitest";
import { Session } from "../../src/engines/spark/connect/session.js";

process.env.TEST_ENGINE = "spark";

/** Compiling a query takes longer than running it on a few rows. The tests in this folder leave it on. */
const INTERPRETED = { "spark.sql.codegen.wholeStage": "false", "spark.sql.codegen.factoryMode": "NO_CODEGEN" };

const { open } = Session.prototype;
Session.prototype.open = function (settings) {
  return open.call(this, { ...settings, ...INTERPRETED });
};

vi.mock("../../src/core/plan.js", async (importOriginal) => {
  const original = await importOriginal();
  const { spark } = await import("./cluster.js");
  return { ...original, planOf: (pipeline, options) => original.planOf({ ...pipeline, engine: { spark } }, options) };
});

vi.mock("fast-check", async (importOriginal) => {
  const { default: original } = await importOriginal();
  const assert = (property, settings) => original.assert(property, { ...settings, numRuns: 4 });
  return { default: { ...original, assert } };
});

// The cluster types only the large files that it reads itself. These tests' files are tiny, so they are sent to it.
vi.mock("../../src/tables/columns/apply-columns.js", async (importOriginal) => {
  const { applyColumns } = await importOriginal();
  const { rejectsTable } = await import("../../src/tables/rejects.js");
  return {
    async applyColumns(engine, table, node, context) {
      const cluster = context.engine;
      const isUnderTest = expect.getState().testPath.endsWith("columns.test.ts");
      if (engine === cluster || !isUnderTest) return applyColumns(engine, table, node, context);
      const typed = await applyColumns(cluster, await cluster.fromLocal(table), node, context);
      const rejects = typed.rejects.map(async (each) => {
        const { relation } = await cluster.toLocal(await rejectsTable(cluster, [each]));
        return { ...each, relation };
      });
      return { table: await cluster.toLocal(typed.table), rejects: await Promise.all(rejects) };
    },
  };
});
