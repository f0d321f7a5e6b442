import { OnefoldError } from "../../core/errors.js";
import type { StepNode } from "../../core/graph.js";
import type { JoinSpec } from "../../core/pipeline/step-schema.js";
import { countAll, type Engine } from "../../engines/engine.js";
import type { Produced, RunContext } from "../../tables/context.js";
import { betterRule, unreadableKeys } from "./advice.js";
import { countRightOnly, type Indexed, joinedRows } from "./joined-rows.js";
import { keepsRightOnly } from "./layout.js";
import { indexLeft } from "./left-index.js";
import { indexRight } from "./right-index.js";
import { sidesOf } from "./sides.js";
import { unmatchedParts } from "./unmatched.js";

/** How many rows the join must have, and how many of them repeated right keys add, worked out from the keys alone. */
async function expectedRows(engine: Engine, spec: JoinSpec, join: Indexed): Promise<{ rows: number; added: number }> {
  const { how = "left" } = spec;
  const { left, leftIndex, rightIndex } = join;
  const unmatched = left.table.rows - leftIndex.matched;
  if (how === "semi" || how === "anti") return { rows: how === "semi" ? leftIndex.matched : unmatched, added: 0 };

  const repeats = `${leftIndex.relation} AS k JOIN ${rightIndex.relation} AS i ON k.__head = i.__head AND i.__right <> i.__head`;
  const { added } = rightIndex.repeats ? await countAll(engine, repeats, { added: "sum(k.__rows)" }) : { added: 0 };
  const rightOnly = keepsRightOnly(spec) ? await countRightOnly(engine, join) : 0;
  return { rows: leftIndex.matched + added + rightOnly + (how === "left" || how === "full" ? unmatched : 0), added };
}

export async function joinStep(node: StepNode, context: RunContext): Promise<Produced> {
  const { engine } = context;
  const spec = node.spec.join as JoinSpec;
  if (spec.take && (spec.how === "semi" || spec.how === "anti")) {
    throw new OnefoldError("usage", `a ${spec.how} join adds no columns, so it cannot have take.`);
  }
  const sides = await sidesOf(spec, context);
  const rightIndex = await indexRight(engine, spec, sides);
  const leftIndex = await indexLeft(engine, sides, rightIndex);
  const join = { ...sides, leftIndex, rightIndex };

  const [table, expected, ...advice] = await Promise.all([
    joinedRows(engine, spec, join),
    expectedRows(engine, spec, join),
    unreadableKeys(spec, join, context),
    context.checking ? [] : betterRule(spec, join, context),
  ]);
  if (table.rows !== expected.rows) {
    throw new OnefoldError("internal", `the join gave ${table.rows} rows, where its keys call for ${expected.rows}.`);
  }
  for (const finding of advice.flat()) context.warn({ ...finding, table: node.name });

  const { matched, matchedKeys, leftOnlyKeys } = leftIndex;
  const leftRows = sides.left.table.rows;
  return {
    table,
    parts: unmatchedParts(engine, join),
    rejects: rightIndex.rejects,
    figures: {
      matched,
      unmatched: leftRows - matched,
      matchRate: leftRows === 0 ? 1 : matched / leftRows,
      rowsAdded: expected.added,
      matchedKeys,
      leftOnlyKeys,
      rightOnlyKeys: rightIndex.keys - matchedKeys,
      ...(rightIndex.leftOut > 0 && { rightDuplicates: rightIndex.leftOut }),
    },
  };
}
