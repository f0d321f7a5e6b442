import { ORDER, type Table } from "../../core/table.js";
import { countAll, type Engine, type Stored } from "../../engines/engine.js";

export interface RangedJoin {
  readonly left: Table;
  /** A relation of what each left key brings with it. */
  readonly partners: string;
  readonly columns: number;
  readonly hasRightOnly: boolean;
  /** The sorted query for the joined rows that meet `condition`, in which `__left` is the left row's order. */
  query(partners: string, condition: string): string;
}

/**
 * Stores a join's rows in order. Where they outgrow memory, it joins and sorts one range of left rows at a time:
 * a join and a sort that both spill, in one query, leave each other no room.
 */
export async function storeInRanges(engine: Engine, join: RangedJoin): Promise<Stored> {
  const { left, query } = join;
  const ranges = Math.ceil(left.rows / (engine.parts?.mostRows(join.columns) ?? Number.POSITIVE_INFINITY));
  if (!engine.parts || ranges < 2) return engine.storeNumbered(query(join.partners, "true"));

  const partners = await engine.store(`SELECT * FROM ${join.partners}`);
  const { last } = await countAll(engine, left.relation, { last: `max(${ORDER})` });
  const span = Math.ceil((last + 1) / ranges);
  const conditions = Array.from(
    { length: ranges },
    (_, at) => `__left >= ${at * span} AND __left < ${(at + 1) * span}`,
  );
  if (join.hasRightOnly) conditions.push("__left IS NULL");
  const stored = await engine.parts.storeNumbered(conditions.map((condition) => query(partners.relation, condition)));
  await engine.release(partners);
  return stored;
}
