import { Hono } from "hono";
import type { Project } from "../app/project/project.js";
import type { DecisionStatus, StepOverview } from "../app/project/results.js";
import { OnefoldError } from "../core/errors.js";
import type { Summary } from "../core/summary.js";
import { download } from "./download.js";
import { Refusal } from "./refusal.js";
import * as request from "./requests.js";
import { bodyOf, checked, type DecisionRequest, queryOf } from "./requests.js";
import type { RunLauncher } from "./run-launcher.js";

/** What a client polls, to learn of runs and decisions wherever they were made. */
export interface Status {
  readonly pipeline: string;
  /** The last run of any status. */
  readonly latest: Summary | null;
  readonly running: boolean;
  /** Why the last run started from here is not in the history. */
  readonly startFailure: string | null;
  readonly steps: readonly StepOverview[];
  readonly decisions: { readonly total: number; readonly pending: number };
}

async function statusOf(project: Project, launcher: RunLauncher): Promise<Status> {
  // Read first: once this is false, what follows includes all that the run wrote.
  const launched = launcher.active;
  const [latest = null] = await project.runs({ limit: 1 });
  const { total, pending } = await project.decisions({ limit: 0 });
  return {
    pipeline: project.name,
    latest,
    running: launched || latest?.status === "running",
    startFailure: launcher.failureAfter(latest),
    steps: await project.steps(),
    decisions: { total, pending },
  };
}

/** Loads the current run in the background. A failure is left for the request that needs the data to report. */
export function warmUp(project: Project): void {
  project.warm().catch(() => {});
}

function decide(project: Project, decision: DecisionRequest): Promise<DecisionStatus> {
  const signature = { step: decision.step, by: decision.by, note: decision.note };
  switch (decision.kind) {
    case "split":
      return project.split(decision.record, signature);
    case "pin":
      return project.pin(decision.record, decision.column, signature);
    case "merge":
      return project.merge(decision.left, decision.right, signature);
    default:
      return project.decide(decision.kind, decision.left, decision.right, signature);
  }
}

/** The routes under `/api`. A search and a look-up are posted, so that people's details stay out of addresses. */
export function api(project: Project, launcher: RunLauncher): Hono {
  return new Hono()
    .get("/status", async (context) => {
      // A poll is how the server hears of a new run.
      warmUp(project);
      return context.json(await statusOf(project, launcher));
    })
    .get("/runs", async (context) => context.json(await project.runs(queryOf(context, request.runsQuery))))
    .post("/runs", async (context) => {
      const [latest] = await project.runs({ limit: 1 });
      if (latest?.status === "running") throw new OnefoldError("busy", `Run ${latest.run} is still in progress.`);
      launcher.start();
      return context.json(await statusOf(project, launcher), 202);
    })
    .get("/runs/:number", async (context) => {
      const { number } = checked(request.numberParameter, context.req.param());
      return context.json(await project.runDetail(number));
    })
    .get("/tables/:table", async (context) =>
      context.json(await project.show(context.req.param("table"), queryOf(context, request.tableQuery))),
    )
    .get("/tables/:table/download", (context) => {
      const table = context.req.param("table");
      const options = queryOf(context, request.runQuery);
      return download(context, table, (file) => project.exportTable(table, file, options));
    })
    .get("/review", async (context) => context.json(await project.review(queryOf(context, request.stepPageQuery))))
    .get("/review/download", (context) => {
      const options = queryOf(context, request.stepQuery);
      return download(context, "review", (file) => project.exportReview(file, options));
    })
    .get("/decisions", async (context) =>
      context.json(await project.decisions(queryOf(context, request.stepPageQuery))),
    )
    .post("/decisions", async (context) =>
      context.json(await decide(project, await bodyOf(context, request.decisionBody)), 201),
    )
    .post("/decisions/:number/undo", async (context) => {
      const { number } = checked(request.numberParameter, context.req.param());
      return context.json(await project.undo(number, await bodyOf(context, request.undoBody)));
    })
    .post("/search", async (context) => {
      const { text, ...options } = await bodyOf(context, request.searchBody);
      return context.json(await project.search(text, options));
    })
    .post("/lookup", async (context) => {
      const { record, ...options } = await bodyOf(context, request.lookupBody);
      return context.json(await project.lookup(record, options));
    })
    .get("/entities/:reference", async (context) =>
      context.json(await project.explain(context.req.param("reference"), queryOf(context, request.stepQuery))),
    )
    .get("/pair", async (context) => {
      const { left, right, ...options } = queryOf(context, request.pairQuery);
      return context.json(await project.explainPair(left, right, options));
    })
    .get("/model", async (context) => context.json(await project.model(queryOf(context, request.stepQuery))))
    .all("*", (context) => {
      throw new Refusal("notFound", `The API has no ${context.req.method} ${context.req.path}.`);
    });
}
