export { type BackfillOptions, backfill } from "./app/backfill.js";
export { loadPipeline } from "./app/load-pipeline.js";
export { check, type RunOptions, run } from "./app/run.js";
export { type ErrorCode, OnefoldError } from "./core/errors.js";
export type { Pipeline } from "./core/pipeline/schema.js";
export type { Finding, Row, Summary, TableFigures, Task } from "./core/summary.js";
export type { RunResult } from "./runner/run-plan.js";
