import type { StepNode } from "../../core/graph.js";
import type { ResolveSpec } from "../../core/pipeline/step-schema.js";
import type { RecordName } from "../../core/record-name.js";
import type { Table } from "../../core/table.js";
import {
  type DecisionsInForce,
  decisionsInForce,
  renameDecisionSource,
  renameDecisionStep,
} from "../../store/decisions.js";
import type { Produced, RunContext, RunState } from "../../tables/context.js";
import { placeholderWarnings } from "../records/settings.js";
import { findDecided } from "./decided.js";
import { entityFacts, goldenTable, membersTable, recordsTable } from "./entities.js";
import { findEntities } from "./find-entities.js";
import { changesTable, historyTable } from "./ids/change-feed.js";
import { findPast, keyedSources, type Past } from "./ids/find-past.js";
import { readPast, refuseNewKeys } from "./ids/read-past.js";
import { keepResolution } from "./keep-resolution.js";
import { provenanceTable } from "./provenance.js";
import { readInputs } from "./read-inputs.js";
import { openPairs, reviewTable } from "./review.js";

function once<Result>(build: () => Promise<Result>): () => Promise<Result> {
  let building: Promise<Result> | undefined;
  return () => {
    building ??= build();
    return building;
  };
}

/** The step's decisions under today's names, which the store takes on when this run commits. */
function followDecisions(step: string, past: Past | undefined, state: RunState | undefined): DecisionsInForce {
  if (!state) return { revision: 0, pairs: [], pins: [] };
  const { revision, pairs, pins } = decisionsInForce(state.store, past?.step ?? step);
  state.atCommit(() => {
    if (past && past.step !== step) renameDecisionStep(state.store, past.step, step);
    for (const [old, name] of past?.renames ?? []) renameDecisionSource(state.store, step, old, name);
  });
  const today = ({ source, key }: RecordName): RecordName => ({ source: past?.renames.get(source) ?? source, key });
  return {
    revision,
    pairs: pairs.map((pair) => ({ ...pair, left: today(pair.left), right: today(pair.right) })),
    pins: pins.map((pin) => ({ ...pin, record: today(pin.record) })),
  };
}

export async function resolveStep(node: StepNode, context: RunContext): Promise<Produced> {
  const { engine, plan, state } = context;
  const step = node.name;
  const spec = node.spec.resolve as ResolveSpec;
  const run = state?.run ?? 1;
  const inputs = await readInputs(spec, context);
  const past = findPast(step, spec, inputs, context);
  const pastTables = past && (await readPast(past, context));
  if (past && pastTables) await refuseNewKeys({ past, members: pastTables.members }, spec, inputs, context);
  const decisions = followDecisions(step, past, state);
  const decided = await findDecided(engine, inputs, decisions);

  const entities = await findEntities({ step, spec, run, inputs, decided, past: pastTables }, context);
  const [golden, queue] = await Promise.all([goldenTable(step, entities), openPairs(entities, decided)]);
  const warnings = [...inputs.warnings, ...placeholderWarnings(entities.resolved.placeholders)];
  for (const warning of warnings) context.warn({ ...warning, table: step });

  const records = inputs.table.rows;
  const facts = entityFacts(entities, golden);
  const members = once(() => membersTable(entities));
  const changes = once(() => changesTable(engine, entities.ids.changes(facts), run, past?.changes ?? 0));
  const history = async (): Promise<Table> => historyTable(pastTables?.history, await changes());
  if (state) {
    const ids = {
      sources: keyedSources(inputs, plan),
      records,
      entities: golden.rows,
      changes: (await history()).rows,
    };
    const { revision } = decisions;
    await keepResolution(entities, { folder: state.folder, step, revision, pins: decided.pins, facts, ids }, context);
  }

  return {
    table: golden,
    parts: {
      members,
      records: async () => recordsTable(entities, await members()),
      review: () => reviewTable(entities, queue),
      provenance: (limit) => provenanceTable(entities, golden, decided.pins, limit),
      changes,
      history,
    },
    figures: {
      records,
      merged: records - entities.resolved.clusters,
      review: queue.rows,
      bySource: inputs.bySource,
      ...inputs.figures,
    },
  };
}
