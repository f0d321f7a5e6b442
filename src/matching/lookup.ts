import type { Buckets } from "./blocking/buckets.js";
import { keyBucketing } from "./blocking/candidates.js";
import { KeyMaker } from "./blocking/key-maker.js";
import { explainRecords } from "./explain.js";
import type { Model } from "./model/model.js";
import { prepareRecords } from "./model/prepare.js";
import { Scorer } from "./model/scorer.js";
import { batchOf, columnOf, recordAt, usedColumns } from "./records/batch.js";
import type { Candidate, LookupIndex, MatchSettings, RawRecord, RecordBatch } from "./types.js";

/** Of the records that share a key with the one looked up, those that share the most are scored. */
const MOST_SCORED = 100;
/** A key's block is read no further than this. */
const MOST_PER_KEY = 500;

function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** The raw columns and the blocking keys, as they already lie in memory. */
export function lookupIndex(batch: RecordBatch, settings: MatchSettings, keys: readonly Buckets[]): LookupIndex {
  const columns = usedColumns(settings).flatMap((name, i) => {
    const { bytes, offsets } = columnOf(batch, name);
    return [
      [`text-${i}`, bytes.subarray(0, offsets[batch.count])],
      [`offsets-${i}`, bytesOf(offsets.subarray(0, batch.count + 1))],
    ];
  });
  return Object.fromEntries([...columns, ...keys.map((buckets, part) => [`keys-${part}`, bytesOf(buckets)])]);
}

export interface Lookup {
  /** The likeliest records for a new one, best first. */
  find(record: RawRecord, limit?: number): Candidate[];
  recordAt(record: number): RawRecord;
}

/** Opening costs no copy. */
export function openLookup(model: Model, index: LookupIndex): Lookup {
  const names = usedColumns(model.settings);
  const view = ({ buffer, byteOffset, length }: Uint8Array): [ArrayBufferLike, number, number] => [
    buffer,
    byteOffset,
    length / 4,
  ];
  const columns = names.map((name, i) => [
    name,
    { bytes: index[`text-${i}`], offsets: new Uint32Array(...view(index[`offsets-${i}`])) },
  ]);
  const batch: RecordBatch = { count: model.total, columns: Object.fromEntries(columns) };
  const keys: Buckets[] = [];
  while (`keys-${keys.length}` in index) keys.push(new Int32Array(...view(index[`keys-${keys.length}`])));
  const { shift } = keyBucketing(batch.count);

  function candidatesOf(record: RawRecord): number[] {
    const maker = new KeyMaker(model, prepareRecords(model, batchOf([record], names)));
    const votes = new Map<number, number>();
    for (const key of maker.keys.subarray(0, maker.keysOf(0))) {
      const block: number[] = [];
      for (const buckets of keys) {
        const end = buckets[(key >>> shift) + 1];
        for (let at = buckets[key >>> shift]; at < end && block.length < MOST_PER_KEY; at += 2)
          if (buckets[at] === key) block.push(buckets[at + 1]);
      }
      for (const member of block) votes.set(member, (votes.get(member) ?? 0) + 1 / Math.sqrt(block.length));
    }
    return [...votes]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_SCORED)
      .map(([member]) => member);
  }

  return {
    recordAt: (record) => recordAt(batch, record),
    find(record, limit = 5) {
      const candidates = candidatesOf(record);
      const values = candidates.map((candidate) => recordAt(batch, candidate));
      const scorer = new Scorer(model, prepareRecords(model, batchOf([record, ...values], names)));
      return candidates
        .map((_, i) => ({ i, odds: scorer.exactKey(0, i + 1) >= 0 ? Number.MAX_VALUE : scorer.odds(0, i + 1) }))
        .sort((a, b) => b.odds - a.odds)
        .slice(0, limit)
        .map(({ i }) => {
          const explanation = explainRecords(scorer, 0, i + 1);
          return { record: candidates[i], score: explanation.score, values: values[i], explanation };
        });
    },
  };
}
