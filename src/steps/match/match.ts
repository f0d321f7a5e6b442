import type { StepNode } from "../../core/graph.js";
import type { MatchSpec } from "../../core/pipeline/step-schema.js";
import { carried, countWhere, nameList } from "../../core/sql.js";
import { ORDER, RECORD_KEY, RECORD_SOURCE, type Table } from "../../core/table.js";
import { countAll } from "../../engines/engine.js";
import type { Produced, RunContext } from "../../tables/context.js";
import type { Layer } from "../../tables/stack.js";
import { alignInputs } from "../records/align-inputs.js";
import { placeholderWarnings, settingsOf } from "../records/settings.js";
import { matchedRows, OWN_ORDER } from "./matched-rows.js";

const SIDES = ["left", "right"] as const;

/** One side as the matcher takes it: its records are named by the side, and remember their own order. */
function sideLayer(side: string, { name, table }: Layer): Layer {
  const plain: Table = { ...table, lineage: [], records: undefined };
  const names = `'${side}' AS ${RECORD_SOURCE}, ${table.records ? `coalesce(${RECORD_KEY}, '')` : "''"} AS ${RECORD_KEY}`;
  const relation = `(SELECT ${nameList(table.columns)}, ${carried(plain)}, ${ORDER} AS ${OWN_ORDER}, ${names} FROM ${table.relation})`;
  const records = { sources: [side], key: table.records?.key ?? [] };
  return { name, table: { ...table, relation, lineage: [{ name: OWN_ORDER, type: "integer" }], records } };
}

export async function matchStep(node: StepNode, context: RunContext): Promise<Produced> {
  const { engine, plan, resources, signal } = context;
  const spec = node.spec.match as MatchSpec;
  const sides = await Promise.all(
    SIDES.map(async (side) => ({ name: spec[side], table: await context.table(spec[side]) })),
  );
  const layers = sides.map((side, at) => sideLayer(SIDES[at], side));
  const aligned = await alignInputs(engine, layers, { fields: spec.fields, sharedOnly: true });
  const settings = settingsOf(aligned, { ...spec, mergeAt: spec.matchAt, country: plan.pipeline.country }, "matchAt");

  const [left, right] = sides;
  const matcher = await engine.matcher();
  const { matches, placeholders } = await matcher.match({
    values: aligned.table,
    names: aligned.table,
    sources: SIDES.map((name, index) => ({ name, index })),
    settings,
    threads: resources.threads,
    signal,
  });
  for (const warning of [...aligned.warnings, ...placeholderWarnings(placeholders)]) {
    context.warn({ ...warning, table: node.name });
  }

  const table = await matchedRows(engine, { left, right, take: spec.take, both: aligned.table, matches, settings });
  const { matched, review } = await countAll(engine, table.relation, {
    matched: countWhere("match_status = 'matched'"),
    review: countWhere("match_status = 'review'"),
  });
  const { rows } = left.table;
  return {
    table,
    figures: {
      matched,
      unmatched: rows - matched,
      matchRate: rows === 0 ? 1 : matched / rows,
      review,
      ...aligned.figures,
    },
  };
}
