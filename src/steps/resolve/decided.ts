import { joinRecordName, type RecordName } from "../../core/record-name.js";
import { findColumn, ORDER, RECORD_KEY, RECORD_SOURCE } from "../../core/table.js";
import type { Engine } from "../../engines/engine.js";
import type { ResolveJob } from "../../engines/matcher.js";
import type { DecisionsInForce } from "../../store/decisions.js";
import type { Inputs } from "./read-inputs.js";

export interface Pin {
  readonly number: number;
  readonly column: string;
  /** The record's `ORDER`. */
  readonly order: number;
}

/** The decisions that bear on this run's records. */
export interface Decided {
  readonly pairs: ResolveJob["decisions"];
  /** Oldest first. */
  readonly pins: readonly Pin[];
}

/** The `ORDER` of each of these records that is there, by name. */
async function findRecords(
  engine: Engine,
  inputs: Pick<Inputs, "names">,
  records: readonly RecordName[],
): Promise<Map<string, number>> {
  if (records.length === 0) return new Map();
  const { literal } = engine.dialect;
  const wanted = new Set(records.map(({ source, key }) => `(${literal(source)}, ${literal(key)})`));
  const found = await engine.query<RecordName & { found: string }>(
    `SELECT w.source, w.key, n.${ORDER} AS found FROM ${inputs.names.relation} AS n
     JOIN (VALUES ${[...wanted].join(", ")}) AS w(source, key) ON n.${RECORD_SOURCE} = w.source AND n.${RECORD_KEY} = w.key`,
  );
  return new Map(found.map((record) => [joinRecordName(record), Number(record.found)]));
}

/** Lets a record that has left the data be stood in for by one that was decided to be the same, so chains still bind. */
function withStandIns(present: ReadonlyMap<string, number>, pairs: DecisionsInForce["pairs"]): Map<string, number> {
  const sameAs = new Map<string, string[]>();
  for (const pair of pairs.filter(({ same }) => same)) {
    const ends = [pair.left, pair.right].map(joinRecordName);
    for (const [at, end] of ends.entries()) {
      if (!sameAs.has(end)) sameAs.set(end, []);
      sameAs.get(end)?.push(ends[1 - at]);
    }
  }
  const orders = new Map([...present].sort(([a], [b]) => (a < b ? -1 : 1)));
  // A map's iterator also visits what is added on the way, which makes this a breadth-first search.
  for (const [name, order] of orders) {
    for (const other of sameAs.get(name) ?? []) if (!orders.has(other)) orders.set(other, order);
  }
  return orders;
}

export async function findDecided(
  engine: Engine,
  inputs: Pick<Inputs, "names" | "table">,
  { pairs, pins }: DecisionsInForce,
): Promise<Decided> {
  const named = [...pairs.flatMap(({ left, right }) => [left, right]), ...pins.map(({ record }) => record)];
  const present = await findRecords(engine, inputs, named);
  const orders = withStandIns(present, pairs);
  return {
    pairs: pairs.flatMap((pair) => {
      const [left, right] = [pair.left, pair.right].map((record) => orders.get(joinRecordName(record)));
      return left === undefined || right === undefined || left === right ? [] : [{ left, right, same: pair.same }];
    }),
    pins: pins.flatMap(({ number, record, column: name }) => {
      const order = present.get(joinRecordName(record));
      const column = findColumn(inputs.table.columns, name)?.name;
      return order === undefined || column === undefined ? [] : [{ number, column, order }];
    }),
  };
}
