import { OnefoldError } from "../../core/errors.js";
import type { Environment } from "../../core/pipeline/interpolate.js";
import type { Pipeline } from "../../core/pipeline/schema.js";
import { placeOf } from "../../core/plan.js";
import { pageOfDecisions } from "../../store/decision-queries.js";
import { listRuns } from "../../store/runs.js";
import { loadPipeline } from "../load-pipeline.js";
import { decidePair, mergeEntities, pinValue, splitOff, undoDecision } from "./decide.js";
import { markPending, pendingIn } from "./decision-status.js";
import { explainEarlier, explainEntity } from "./explain-entity.js";
import { runDetail, showTable, wholeTable } from "./kept-tables.js";
import { pageOf, requireCount } from "./paging.js";
import type { InStep, Paging, Project } from "./project.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { DecisionList, StepOverview } from "./results.js";
import { search } from "./search.js";
import { StateReader } from "./state-reader.js";
import type { Home } from "./write-table.js";

function overviewOf({ step, run, records, entities, resolution }: ResolvedRun): StepOverview {
  const columns = resolution.columns.map(({ name }) => name);
  return { step, run, records, entities, columns, fields: resolution.fields, ...resolution.thresholds };
}

function decisionList(state: StateReader, options: InStep & Paging): DecisionList {
  const page = pageOf(options);
  const store = state.findStore();
  if (!store) return { decisions: [], total: 0, pending: 0 };
  const pending = pendingIn(options.step === undefined ? state.steps() : [state.step(options.step)]);
  const { decisions, total } = pageOfDecisions(store, { step: options.step, ...page });
  return { decisions: markPending(decisions, pending), total, pending: pending.size };
}

/** What loads the matcher or the file readers is imported on first use, which keeps the other commands quick. */
function projectOf(state: StateReader, home: Home): Project {
  const inStep = <Result>({ step }: InStep, ask: (run: ResolvedRun) => Promise<Result>): Promise<Result> =>
    state.askStep(step, (run) => ask(run).finally(() => run.noteAnswer()));

  return {
    name: state.name,
    runs: ({ limit, before } = {}) =>
      state.ask(() => {
        const store = state.findStore();
        return store ? listRuns(store, pageOf({ limit }).limit, before && requireCount(before, "before")) : [];
      }),
    runDetail: (run) => state.ask(() => runDetail(state, run)),
    show: (table, options = {}) => state.ask(() => showTable(state, table, options)),
    exportTable: (table, file, options = {}) =>
      state.ask(async () => {
        const { writeTable } = await import("./write-table.js");
        return writeTable(async () => wholeTable(state, table, options), { file, home, lineage: options.lineage });
      }),

    steps: () => state.ask(() => state.steps().map(overviewOf)),
    // Look-up has its own index, and gains nothing from a run in memory.
    lookup: (record, options = {}) =>
      state.askStep(options.step, async (run) => (await import("./lookup.js")).lookup(run, record, options.limit)),
    search: (text, options = {}) => inStep(options, (run) => search(run, text, options)),
    explain: (reference, { step, run } = {}) =>
      run === undefined
        ? inStep({ step }, (current) => explainEntity(current, reference))
        : state.ask(() => explainEarlier(state, reference, { step, run })),
    explainPair: (left, right, options = {}) =>
      inStep(options, async (run) => (await import("./explain-pair.js")).explainPair(run, left, right)),
    model: (options = {}) =>
      inStep(options, async (run) => run.remember((await import("./model-report.js")).modelReport)),
    evaluate: (file, options = {}) =>
      inStep(options, async (run) => (await import("./evaluate/evaluate.js")).evaluate(run, file, options)),

    review: (options = {}) =>
      inStep(options, async (run) => (await import("./review-queue.js")).reviewPage(run, options)),
    exportReview: (file, options = {}) =>
      inStep(options, async (run) =>
        (await import("./export-review.js")).exportReview(run, { file, home }, options.overwrite),
      ),
    importReview: (file, options = {}) =>
      inStep(options, async (run) => (await import("./import-review.js")).importReview(run, file, options)),

    decide: (kind, left, right, options = {}) =>
      inStep(options, (run) => decidePair(run, kind, [left, right], options)),
    split: (record, options = {}) => inStep(options, (run) => splitOff(run, record, options)),
    merge: (left, right, options = {}) => inStep(options, (run) => mergeEntities(run, [left, right], options)),
    pin: (record, column, options = {}) => inStep(options, (run) => pinValue(run, record, column, options)),
    undo: (number, { by } = {}) =>
      state.ask(() => markPending([undoDecision(state.store(), number, by)], pendingIn(state.steps()))[0]),
    decisions: (options = {}) => state.ask(() => decisionList(state, options)),

    warm: ({ step } = {}) =>
      state.ask(async () => {
        for (const run of step === undefined ? state.steps() : [state.step(step)]) await run.warm();
      }),
    close: () => state.close(),
  };
}

/**
 * Opens the runs and decisions of a pipeline, given as its file or as an object that sets `state`.
 * It reaches no source, so it needs none of the pipeline's credentials, and it creates nothing.
 */
export async function openProject(
  pipeline?: string | Pipeline,
  { env }: { readonly env?: Environment } = {},
): Promise<Project> {
  const written = typeof pipeline === "object" ? pipeline : await loadPipeline(pipeline);
  const { name, folder, state } = placeOf(written, env);
  if (!state) throw new OnefoldError("usage", `${name} keeps no runs to open. Set state to a folder, and run it.`);
  return projectOf(new StateReader(name, state), { pipeline: written, folder, state });
}
