import { sameBytes } from "../hash.js";
import { FrequencyTable } from "../model/frequencies.js";
import type { Profile } from "../model/model.js";
import type { Records } from "../records/records.js";
import { SAME_MAILBOX } from "./code.js";
import { domainHash, lettersFromName, namesakeChance } from "./email-name.js";
import { Lane, PRIOR_RECORDS } from "./lane.js";
import { MISSING } from "./scale.js";

/** In place of a level, between `begin` and `grade`: the values differ, and by how much is not yet known. */
export const UNGRADED = 127;
/** A near miss is at least this many times as likely to be chance as equality, so it never weighs more. */
export const NEAR_MISS_CHANCE = 2;
/** Within one level of text, the most alike pair is worth this many bits more than the least. */
const BITS_PER_LEVEL = 1.5;

/**
 * Compares two records, and holds the outcome by comparison until the next pair. `compare` is `begin`, which looks only
 * at hashes, `grade` for each comparison left ungraded, and `finish`.
 */
export class Comparer {
  readonly lanes: readonly Lane[];
  /** A level of the comparison's scale, or `MISSING`. */
  readonly levels: Int8Array;
  /** How much likelier than usual for its level the agreement is to be chance, given the values. */
  readonly commonness: Float64Array;
  /** The agreement is at least this likely to be chance, for each time that it is seen in a match. */
  readonly leastChance: Float64Array;
  /** The two cells that were compared, which matters where there are alternatives or names are swapped. */
  readonly leftCells: Int32Array;
  readonly rightCells: Int32Array;
  private readonly cells: Int32Array;
  private readonly bytes: Uint8Array;
  private readonly stride: number;
  /** The comparisons of given names that may be swapped, each followed by that of its family name. */
  private readonly swaps: Int32Array;
  private readonly names: Int32Array;
  private readonly emails: readonly { readonly index: number; readonly domains: FrequencyTable }[];

  constructor(profile: Profile, records: Records) {
    const { comparisons } = profile.layout;
    const indexes = Int32Array.from(comparisons.keys());
    this.lanes = comparisons.map((_, index) => new Lane(profile, index));
    this.levels = new Int8Array(indexes.length);
    this.commonness = new Float64Array(indexes.length);
    this.leastChance = new Float64Array(indexes.length);
    this.leftCells = new Int32Array(indexes.length);
    this.rightCells = new Int32Array(indexes.length);
    this.cells = records.cells;
    this.bytes = records.bytes;
    this.stride = records.stride;
    this.swaps = indexes.filter((index) => comparisons[index].swapsWith === index + 1);
    this.names = indexes.filter((index) => ["givenName", "familyName"].includes(comparisons[index].kind));
    this.emails = profile.statistics.flatMap(({ terms }, index) =>
      comparisons[index].kind === "email" && terms ? [{ index, domains: new FrequencyTable(terms) }] : [],
    );
  }

  compare(left: number, right: number): void {
    this.begin(left, right);
    for (let index = 0; index < this.levels.length; index++) if (this.levels[index] === UNGRADED) this.grade(index);
    this.finish();
  }

  begin(left: number, right: number): void {
    const { lanes, stride } = this;
    const a = left * stride;
    const b = right * stride;
    for (let index = 0; index < lanes.length; index++) {
      const { offsets } = lanes[index];
      if (offsets.length === 1) this.beginCells(index, a + offsets[0], b + offsets[0]);
      else this.compareAlternatives(index, a, b);
    }
    for (let i = 0; i < this.swaps.length; i++) this.trySwapped(this.swaps[i]);
  }

  grade(index: number): void {
    const { cells } = this;
    const lane = this.lanes[index];
    const left = this.leftCells[index];
    const right = this.rightCells[index];
    // In a fixed order, so that a pair scores the same either way round.
    const a = cells[left + 1] < cells[right + 1] ? left : right;
    const b = left + right - a;
    const graded = lane.grade(this.bytes, cells[a], cells[a + 3], cells[b], cells[b + 3]);
    const level = graded | 0;
    const share = level < lane.agreeing ? lane.listedShare(Math.max(cells[a + 2], cells[b + 2])) : 0;
    this.levels[index] = level;
    this.leastChance[index] = share * NEAR_MISS_CHANCE;
    if (lane.isText) this.commonness[index] = 2 ** (BITS_PER_LEVEL * (graded - level - 0.5));
    else this.commonness[index] = share === 0 ? 1 : Math.sqrt(Math.max(0.02, share / lane.chance));
  }

  finish(): void {
    for (let i = 0; i < this.emails.length; i++) {
      const { index, domains } = this.emails[i];
      if (this.agrees(index)) this.discountName(index, domains);
    }
  }

  private agrees(index: number): boolean {
    return this.levels[index] !== MISSING && this.levels[index] < this.lanes[index].agreeing;
  }

  private beginCells(index: number, a: number, b: number): void {
    const { cells } = this;
    const lane = this.lanes[index];
    const hash = cells[a + 1];
    this.leftCells[index] = a;
    this.rightCells[index] = b;
    if (hash === 0 || cells[b + 1] === 0) this.levels[index] = MISSING;
    else if (
      hash !== cells[b + 1] ||
      (lane.isIdentifying && !sameBytes(this.bytes, cells[a], cells[a + 3], cells[b], cells[b + 3]))
    ) {
      this.levels[index] = UNGRADED;
    } else {
      const share = lane.listedShare(Math.max(cells[a + 2], cells[b + 2]));
      this.levels[index] = 0;
      this.leastChance[index] = share;
      this.commonness[index] = share / lane.chance;
    }
  }

  private compareCells(index: number, a: number, b: number): void {
    this.beginCells(index, a, b);
    if (this.levels[index] === UNGRADED) this.grade(index);
  }

  /** Takes the two alternatives that agree best, and of those the rarest. */
  private compareAlternatives(index: number, a: number, b: number): void {
    const { offsets } = this.lanes[index];
    let best = Number.POSITIVE_INFINITY;
    let left = a + offsets[0];
    let right = b + offsets[0];
    for (const first of offsets) {
      if (this.cells[a + first + 1] === 0) continue;
      for (const second of offsets) {
        this.compareCells(index, a + first, b + second);
        const rank = this.levels[index] + this.leastChance[index];
        if (this.levels[index] === MISSING || rank >= best) continue;
        best = rank;
        left = a + first;
        right = b + second;
      }
    }
    this.compareCells(index, left, right);
  }

  /** Where neither part of a name agrees but one equals the other record's other part, they are compared crosswise. */
  private trySwapped(given: number): void {
    const { cells, lanes, levels } = this;
    const family = given + 1;
    const leftGiven = this.leftCells[given];
    const leftFamily = this.leftCells[family];
    const rightGiven = this.rightCells[given];
    const rightFamily = this.rightCells[family];
    const forward = cells[leftGiven + 1] === cells[rightFamily + 1] ? cells[leftGiven + 1] : 0;
    const backward = cells[leftFamily + 1] === cells[rightGiven + 1] ? cells[leftFamily + 1] : 0;
    if (forward === 0 && backward === 0) return;
    if (levels[given] === UNGRADED) this.grade(given);
    if (levels[family] === UNGRADED) this.grade(family);
    if (this.agrees(given) || this.agrees(family)) return;
    // Of two equal pairs, the one that is more usual as a family name is taken for it.
    const usualness = (hash: number): number =>
      hash === 0 ? -1 : lanes[family].share(hash) - lanes[given].share(hash);
    const isForward = (usualness(forward) - usualness(backward) || forward - backward) > 0;
    this.compareCells(family, isForward ? leftGiven : leftFamily, isForward ? rightFamily : rightGiven);
    this.compareCells(given, isForward ? leftFamily : leftGiven, isForward ? rightGiven : rightFamily);
  }

  /** An email that is built from a name on which the records agree says only what the name does not. */
  private discountName(email: number, domains: FrequencyTable): void {
    const { cells, bytes, leftCells, rightCells } = this;
    const cell = cells[leftCells[email] + 1] < cells[rightCells[email] + 1] ? leftCells[email] : rightCells[email];
    const start = cells[cell];
    const end = cells[cell + 3];
    let fromName = 0;
    for (let i = 0; i < this.names.length; i++) {
      const name = this.names[i];
      if (!this.agrees(name)) continue;
      const left = leftCells[name];
      const right = rightCells[name];
      const letters = lettersFromName(bytes, start, end, cells[left], cells[left + 3]);
      fromName +=
        this.levels[name] === 0
          ? letters
          : Math.max(letters, lettersFromName(bytes, start, end, cells[right], cells[right + 3]));
    }
    if (fromName < 3) return;
    const level = this.levels[email];
    const sameDomain =
      level === SAME_MAILBOX
        ? 1
        : (domains.others(domainHash(bytes, start, end)) + 1) / (domains.total + PRIOR_RECORDS);
    this.leastChance[email] = Math.max(
      this.leastChance[email],
      sameDomain * namesakeChance(bytes, start, end, fromName, level),
    );
  }
}
