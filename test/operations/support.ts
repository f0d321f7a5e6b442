import { readdirSync } from "node:fs";
import { readStore } from "../../src/store/database.js";
import { listRuns } from "../../src/store/runs.js";
import { csv, makeProject } from "../support/project.js";

export const STATE = ".onefold/onefold";

export const parts = (count, label = "part") =>
  csv("id,name", ...Array.from({ length: count }, (_, id) => `${id},${label} ${id}`));

/** A pipeline that copies parts.csv to out.csv. */
export const copying = (settings = {}, source = {}) => ({
  sources: { parts: { file: "parts.csv", ...source } },
  outputs: [{ from: "parts", file: "out.csv" }],
  ...settings,
});

export const copyProject = (settings = {}, source = {}) =>
  makeProject({ "parts.csv": parts(10), "onefold.yaml": copying(settings, source) });

/** Oldest first. */
export const historyOf = (project) => readStore(project.path(STATE), (store) => listRuns(store, 100)).reverse();

export const keptRuns = (project) =>
  readdirSync(project.path(`${STATE}/runs`))
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .sort((a, b) => a - b);

export const stagedFiles = (project) =>
  readdirSync(project.folder, { recursive: true }).filter((name) => /\.onefold-.*\.tmp$/.test(name));
