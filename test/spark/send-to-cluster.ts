import { vi } from "vitest";

process.env.TEST_ENGINE = "spark";

vi.mock("../../src/core/plan.js", async (importOriginal) => {
  const original = await importOriginal();
  const { spark } = await import("./cluster.js");
  return { ...original, planOf: (pipeline, options) => original.planOf({ ...pipeline, engine: { spark } }, options) };
});
