import { readdirSync } from "node:fs";
import { expect } from "vitest";
import { LocalEngine } from "../../src/engines/duckdb/engine.js";
import { SparkEngine } from "../../src/engines/spark/engine.js";
import { makeProject } from "../support/project.js";
import { spark } from "./cluster.js";

/** One pipeline in two projects with the same files: the first runs locally, and the second on the cluster. */
export function twinProjects(pipeline, files = {}) {
  const projects = [{}, { engine: { spark: { ...spark, staging: "staging" } } }].map((engine) =>
    makeProject({ ...files, "staging/.keep": "", "onefold.yaml": { ...pipeline, ...engine } }),
  );
  const comparable = ({ rows, summary: { tables, violations, warnings } }) => ({ rows, tables, violations, warnings });
  return {
    projects,
    save(more) {
      for (const project of projects) project.save(more);
    },
    /** Runs both, expects the same rows and ledger, and returns them. */
    async runAlike() {
      const [local, cluster] = (await Promise.all(projects.map((project) => project.run()))).map(comparable);
      expect(cluster).toEqual(local);
      expect(readdirSync(projects[1].path("staging"))).toEqual([".keep"]);
      return cluster;
    },
  };
}

export const rowsOf = (...tables) => tables.map((from) => ({ from, rows: true, lineage: true }));

export async function withEngines(work, timezone = "UTC") {
  const local = await LocalEngine.open({ timezone });
  const cluster = new SparkEngine(local, { ...spark, folder: ".", timezone, signal: new AbortController().signal });
  try {
    await cluster.open();
    return await work(cluster, local);
  } finally {
    await cluster.close();
    await local.close();
  }
}
