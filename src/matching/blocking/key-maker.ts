import { combine } from "../hash.js";
import { FrequencyTable } from "../model/frequencies.js";
import type { Profile } from "../model/model.js";
import { hashAt, type Records } from "../records/records.js";
import { hasPieces, pieces, readPieces } from "./pieces.js";

/** A value's rarest pieces stand for it: this many that other records are known to share, and as many that none is. */
const MOST_PIECES = 5;
/** Only so many of a record's rarest common features are paired with each other. */
const MOST_COMMON = 10;
const MOST_JOINT_KEYS = 20;
/** A record gets this many joint keys however common its values are, so that large entities are still found. */
const LEAST_JOINT_KEYS = 2;

/** One comparison, as a source of features. */
class Origin {
  readonly slots: readonly number[];
  /** Sets its features apart from equal values of other comparisons. Parts of a name that may be swapped share one. */
  readonly salt: number;
  readonly values: FrequencyTable;
  readonly swapped: FrequencyTable | undefined;
  readonly pieces: FrequencyTable | undefined;
  readonly fragments: boolean;

  constructor({ layout, statistics, blocking }: Profile, index: number) {
    const { slots, swapsWith, kind, byWords } = layout.comparisons[index];
    const own = statistics[index];
    this.slots = slots;
    this.salt = 1 + Math.min(index, swapsWith ?? index);
    this.values = new FrequencyTable(own.values);
    this.swapped = swapsWith === undefined ? undefined : new FrequencyTable(statistics[swapsWith].values);
    this.pieces = own.pieces && hasPieces(kind, blocking.fragments) ? new FrequencyTable(own.pieces) : undefined;
    this.fragments = blocking.fragments && !byWords;
  }
}

/**
 * Gives a record its blocking keys: one for each exact key, each rare feature, and each two features that are rare
 * together. A feature is a value, a word of it, or the start or end of a word. Keys depend on the model and the record
 * alone, so any process gives a record the same ones.
 */
export class KeyMaker {
  readonly keys = new Int32Array(256);
  /** For each key, the comparisons of its two features, which are the same for one feature; -1 for an exact key. */
  readonly firstOrigins = new Int16Array(256);
  readonly secondOrigins = new Int16Array(256);
  private count = 0;
  private readonly origins: readonly Origin[];
  /** Whether features of two comparisons may be paired: not if one goes far to settle the other. */
  private readonly independent: Uint8Array;
  /** The record's common features, rarest first. */
  private readonly common = new Int32Array(MOST_COMMON + 1);
  private readonly commonOthers = new Float64Array(MOST_COMMON + 1);
  private readonly commonOrigins = new Int32Array(MOST_COMMON + 1);
  private commonCount = 0;
  private readonly pieceOthers = new Float64Array(pieces.length);
  private readonly rare: number;
  private readonly jointLimit: number;

  constructor(
    private readonly profile: Profile,
    private readonly records: Records,
  ) {
    const { comparisons } = profile.layout;
    this.origins = comparisons.map((_, index) => new Origin(profile, index));
    // A street that is not rare is one that many towns have, so the place still adds to it.
    const settles = (parent: number, child: number): boolean =>
      comparisons[child].parents.includes(parent) && comparisons[parent].kind !== "address";
    this.independent = Uint8Array.from(
      comparisons.flatMap((first, i) =>
        comparisons.map((_, j) => Number(i === j ? hasPieces(first.kind, false) : !settles(i, j) && !settles(j, i))),
      ),
    );
    this.rare = profile.blocking.rare;
    this.jointLimit = profile.blocking.jointlyRare * profile.total;
  }

  /** Fills `keys` and returns how many there are. */
  keysOf(record: number): number {
    const { cells, stride } = this.records;
    this.count = 0;
    this.commonCount = 0;
    const { exact } = this.profile.layout;
    for (let key = 0; key < exact.length; key++) this.addExact(record, exact[key], 0, -1 - key);
    for (let index = 0; index < this.origins.length; index++) {
      const origin = this.origins[index];
      for (let i = 0; i < origin.slots.length; i++) {
        const cell = record * stride + 3 * origin.slots[i];
        const hash = cells[cell + 1];
        if (hash === 0) continue;
        const others = cells[cell + 2] || origin.values.unlisted;
        this.addFeature(
          combine(origin.salt, hash),
          origin.swapped === undefined ? others : Math.max(others, origin.swapped.others(hash)),
          index,
        );
        if (origin.pieces !== undefined) this.addPieces(index, origin.pieces, cell);
      }
    }
    this.addJointKeys();
    return this.count;
  }

  /** One key for each way to take one alternative from every column of the exact key. */
  private addExact(record: number, columns: readonly (readonly number[])[], column: number, key: number): void {
    if (column === columns.length) {
      this.addKey(key, -1, -1);
      return;
    }
    for (const slot of columns[column]) {
      const hash = hashAt(this.records, record, slot);
      if (hash !== 0) this.addExact(record, columns, column + 1, combine(key, hash));
    }
  }

  private addPieces(index: number, table: FrequencyTable, cell: number): void {
    const { cells, bytes } = this.records;
    const { salt, fragments } = this.origins[index];
    const { pieceOthers } = this;
    const count = readPieces(bytes, cells[cell], cells[cell + 3], fragments);
    for (let i = 0; i < count; i++) pieceOthers[i] = table.others(pieces[i]);
    for (let shared = 0, unseen = 0; shared < MOST_PIECES; ) {
      let rarest = -1;
      for (let i = 0; i < count; i++) {
        if (pieces[i] !== 0 && (rarest < 0 || (pieceOthers[i] - pieceOthers[rarest] || pieces[i] - pieces[rarest]) < 0))
          rarest = i;
      }
      if (rarest < 0) return;
      const piece = pieces[rarest];
      const others = pieceOthers[rarest];
      if (others >= 1) shared++;
      if (others >= 1 || unseen++ < MOST_PIECES) this.addFeature(combine(-salt, piece), others, index);
      for (let i = 0; i < count; i++) if (pieces[i] === piece) pieces[i] = 0;
    }
  }

  private addFeature(feature: number, others: number, origin: number): void {
    if (others <= this.rare) {
      this.addKey(feature, origin, origin);
      return;
    }
    const { common, commonOthers, commonOrigins } = this;
    let place = this.commonCount;
    for (; place > 0 && commonOthers[place - 1] > others; place--) {
      common[place] = common[place - 1];
      commonOthers[place] = commonOthers[place - 1];
      commonOrigins[place] = commonOrigins[place - 1];
    }
    common[place] = feature;
    commonOthers[place] = others;
    commonOrigins[place] = origin;
    if (this.commonCount < MOST_COMMON) this.commonCount++;
  }

  private addJointKeys(): void {
    const { common, commonOthers, commonOrigins, commonCount, independent } = this;
    let made = 0;
    for (let second = 1; second < commonCount; second++) {
      const row = commonOrigins[second] * this.origins.length;
      for (let first = 0; first < second && made < MOST_JOINT_KEYS; first++) {
        if (made >= LEAST_JOINT_KEYS && commonOthers[first] * commonOthers[second] > this.jointLimit) break;
        if (independent[row + commonOrigins[first]] === 0) continue;
        this.addKey(
          combine(Math.min(common[first], common[second]), Math.max(common[first], common[second])),
          commonOrigins[first],
          commonOrigins[second],
        );
        made++;
      }
    }
    if (made === 0 && commonCount > 0) this.addKey(common[0], commonOrigins[0], commonOrigins[0]);
  }

  private addKey(key: number, first: number, second: number): void {
    if (this.count === this.keys.length) return;
    this.keys[this.count] = key;
    this.firstOrigins[this.count] = first;
    this.secondOrigins[this.count++] = second;
  }
}

/** Where a record goes in a large block: by the start of its first value, so that like records tend to be neighbours. */
export function blockOrder(
  { layout }: Profile,
  { cells, bytes, stride, fingerprints }: Records,
  record: number,
): number {
  const cell = record * stride + 3 * (layout.comparisons[0]?.slots[0] ?? 0);
  let start = 0;
  for (let at = cells[cell]; at < cells[cell] + 3; at++)
    start = start * 128 + (at < cells[cell + 3] ? bytes[at] & 127 : 0);
  return start * 2 ** 32 + (fingerprints[record] >>> 0);
}
