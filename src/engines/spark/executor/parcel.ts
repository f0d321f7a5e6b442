import { batchOf, type RecordBatch, type ScoredPairs, usedColumns } from "../../../matching/index.js";
import { type Names, namedBatch } from "../../records/names.js";
import { type Brief, INPUT } from "./protocol.js";

/** One or more whole groups of lines, as the matching code takes them. Arrays go by a record's index in `batch`. */
export interface Parcel {
  readonly batch: RecordBatch;
  readonly names: Names;
  readonly orders: readonly number[];
  readonly groups: readonly number[];
  /** Two numbers for each ballot that the matcher does not read: the hashes of the vote and of its spelling. */
  readonly votes: readonly (readonly string[])[];
  readonly pairs: ScoredPairs;
  readonly indexOf: ReadonlyMap<number, number>;
}

export function parcelOf(lines: readonly string[], { model, sources }: Brief): Parcel {
  const fields = lines.map((line) => line.split("\t"));
  const records = fields.filter(([, kind]) => Number(kind) === INPUT.record);
  const pairs = fields.filter(([, kind]) => Number(kind) === INPUT.pair);
  const cells: string[][] = records.map((record) => JSON.parse(record[4]));

  const used = usedColumns(model.settings);
  const places = Array.from({ length: 1 + used.length }, (_, place) => String(place));
  const texts = batchOf(cells as never, places).columns;
  const orders = records.map((record) => Number(record[2]));
  const names = {
    orders: BigInt64Array.from(orders, BigInt),
    sources: Uint16Array.from(records, (record) => Number(record[3])),
    keys: texts[0],
  };
  const indexOf = new Map(orders.map((order, index) => [order, index]));
  const ends = (field: number): Uint32Array =>
    Uint32Array.from(pairs, (pair) => indexOf.get(Number(pair[field])) as number);
  return {
    batch: namedBatch(Object.fromEntries(used.map((name, at) => [name, texts[1 + at]])), names, sources),
    names,
    orders,
    groups: records.map(([group]) => Number(group)),
    votes: cells.map((row) => row.slice(places.length)),
    pairs: { left: ends(2), right: ends(3), weight: Float32Array.from(pairs, (pair) => Number(pair[4])) },
    indexOf,
  };
}
