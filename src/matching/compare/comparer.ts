import { sameBytes } from "../hash.js";
import { KINDS } from "../kinds.js";
import { type Frequencies, FrequencyTable, listedEntries } from "../model/frequencies.js";
import type { Profile } from "../model/model.js";
import { isIdentifying } from "../records/layout.js";
import type { Records } from "../records/records.js";
import { domainHash, lettersFromName, namesakeChance } from "./email-name.js";
import { modelCodeGrader } from "./model-code.js";
import { gradeName } from "./name.js";
import { type Grader, MISSING } from "./scale.js";
import { TERM_BITS, TEXT_SCALE, textGrader } from "./text.js";

/** A kind's usual chance of agreement counts as much as this many records would, which steadies small data. */
const PRIOR_RECORDS = 200;
/** Within one level of text, the most alike pair is worth this many bits more than the least. */
const BITS_PER_LEVEL = 1.5;

/** Of the other records that have an identifying value, this share are taken to be of other entities. */
const STRANGERS = 0.01;

const termWeights = new WeakMap<Frequencies, Float32Array>();

/** Each term's squared inverse document frequency. */
function weighTerms(frequencies: Frequencies): Float32Array {
  const weigh = (others: number): number =>
    Math.log((frequencies.total + PRIOR_RECORDS / 10) / (others + 2)) ** 2 + 0.1;
  const weights = new Float32Array(1 << TERM_BITS).fill(weigh(frequencies.unlisted));
  const listed = listedEntries(frequencies);
  for (let at = 0; at < listed.length; at += 2) weights[listed[at]] = weigh(listed[at + 1]);
  termWeights.set(frequencies, weights);
  return weights;
}

/** One comparison, ready to run. */
class Lane {
  /** Where its alternatives' cells are within a record. */
  readonly offsets: Int32Array;
  readonly grade: Grader;
  readonly agreeing: number;
  readonly different: number;
  readonly isText: boolean;
  /** The chance that two unrelated records are equal here. */
  readonly chance: number;
  readonly domains: FrequencyTable | undefined;
  private readonly values: FrequencyTable;
  private readonly baseOthers: number;
  private readonly perOther: number;
  /** The share of the other records with a value that are taken to be of other entities. */
  private readonly strangers: number;

  constructor(profile: Profile, index: number) {
    const comparison = profile.layout.comparisons[index];
    const { values, terms = values, pieces = values } = profile.statistics[index];
    const kind = KINDS[comparison.kind];
    this.offsets = Int32Array.from(comparison.slots, (slot) => 2 * slot);
    this.grade =
      comparison.kind === "modelCode"
        ? modelCodeGrader(new FrequencyTable(pieces))
        : (kind.grade ?? textGrader(termWeights.get(terms) ?? weighTerms(terms), comparison.byWords ?? false));
    this.agreeing = kind.scale.agreeing;
    this.different = kind.scale.levels.length - 1;
    this.isText = kind.scale === TEXT_SCALE;
    this.domains = comparison.kind === "email" ? new FrequencyTable(terms) : undefined;
    this.values = new FrequencyTable(values);
    // A value that only the two records have could still have been met by chance, though seldom if it is meant to be unique.
    this.baseOthers = (isIdentifying(profile.layout, index) ? 0.005 : 0.25) + PRIOR_RECORDS * kind.chance;
    this.strangers = isIdentifying(profile.layout, index) ? STRANGERS : 1;
    this.perOther = 1 / (values.total + PRIOR_RECORDS);
    this.chance = this.shareOf(values.mean);
  }

  /** The chance that an unrelated record has the value with this hash. */
  share(hash: number): number {
    return this.shareOf(this.values.others(hash));
  }

  private shareOf(others: number): number {
    // One of the others is the record that it is being compared with.
    return (this.strangers * Math.max(0, others - 1) + this.baseOthers) * this.perOther;
  }
}

/** Compares two records, and holds the outcome by comparison until the next call. */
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
  private readonly swaps: number[];
  private readonly names: number[];
  private readonly emails: number[];

  constructor(profile: Profile, records: Records) {
    const { comparisons } = profile.layout;
    const indexes = [...comparisons.keys()];
    this.lanes = indexes.map((index) => new Lane(profile, index));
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
    this.emails = indexes.filter((index) => comparisons[index].kind === "email");
  }

  compare(left: number, right: number): void {
    const { lanes, levels, stride } = this;
    const a = left * stride;
    const b = right * stride;
    for (let index = 0; index < lanes.length; index++) {
      const { offsets, grade } = lanes[index];
      levels[index] = MISSING;
      if (offsets.length === 1) this.compareCells(index, grade, a + offsets[0], b + offsets[0]);
      else
        for (const first of offsets)
          for (const second of offsets) this.compareCells(index, grade, a + first, b + second);
    }
    for (const given of this.swaps) this.trySwapped(given, a, b);
    for (const email of this.emails) if (this.agrees(email)) this.discountName(email);
  }

  agrees(index: number): boolean {
    return this.levels[index] !== MISSING && this.levels[index] < this.lanes[index].agreeing;
  }

  /** Takes the outcome of two cells unless an alternative has done better. */
  private compareCells(index: number, grade: Grader, left: number, right: number): void {
    const { cells, bytes } = this;
    if (cells[left + 1] === 0 || cells[right + 1] === 0) return;
    // In a fixed order, so that a pair scores the same either way round.
    const a = cells[left + 1] < cells[right + 1] ? left : right;
    const b = left + right - a;
    const isEqual = cells[a + 1] === cells[b + 1] && sameBytes(bytes, cells[a], cells[a + 2], cells[b], cells[b + 2]);
    const graded = isEqual ? 0 : grade(bytes, cells[a], cells[a + 2], cells[b], cells[b + 2]);
    const level = graded | 0;
    const before = this.levels[index];
    if (level === MISSING || (before !== MISSING && before < level)) return;
    const lane = this.lanes[index];
    let share = 0;
    let commonness = 1;
    if (isEqual) {
      share = lane.share(cells[a + 1]);
      commonness = share / lane.chance;
    } else if (level < lane.agreeing) {
      share = Math.max(lane.share(cells[a + 1]), lane.share(cells[b + 1]));
      commonness = Math.sqrt(Math.max(0.02, share / lane.chance));
    }
    if (lane.isText && !isEqual) commonness = 2 ** (BITS_PER_LEVEL * (graded - level - 0.5));
    if (before === level && this.commonness[index] <= commonness) return;
    this.levels[index] = level;
    this.commonness[index] = commonness;
    this.leastChance[index] = share;
    this.leftCells[index] = left;
    this.rightCells[index] = right;
  }

  /** Where neither part of a name agrees but one equals the other record's other part, the parts are compared crosswise. */
  private trySwapped(given: number, a: number, b: number): void {
    const { cells, lanes, levels } = this;
    const family = given + 1;
    if (this.agrees(given) || this.agrees(family)) return;
    const [givenAt, familyAt] = [lanes[given].offsets[0], lanes[family].offsets[0]];
    const crossed = (first: number, second: number): number =>
      cells[a + first + 1] !== 0 && cells[a + first + 1] === cells[b + second + 1]
        ? lanes[family].share(cells[a + first + 1]) - lanes[given].share(cells[a + first + 1])
        : Number.NEGATIVE_INFINITY;
    const [forward, backward] = [crossed(givenAt, familyAt), crossed(familyAt, givenAt)];
    if (Math.max(forward, backward) === Number.NEGATIVE_INFINITY) return;
    // Of two equal pairs, the one that is more usual as a family name is taken for it.
    const [first, second] = forward > backward ? [givenAt, familyAt] : [familyAt, givenAt];
    levels[given] = MISSING;
    levels[family] = MISSING;
    this.compareCells(family, gradeName, a + first, b + second);
    this.compareCells(given, lanes[given].grade, a + second, b + first);
    const share = Math.max(this.leastChance[family], lanes[given].share(cells[a + first + 1]));
    this.leastChance[family] = share;
  }

  /** An email that is built from a name on which the records agree says only what the name does not. */
  private discountName(email: number): void {
    const { cells, bytes } = this;
    const cell =
      cells[this.leftCells[email] + 1] < cells[this.rightCells[email] + 1]
        ? this.leftCells[email]
        : this.rightCells[email];
    const [start, end] = [cells[cell], cells[cell + 2]];
    let fromName = 0;
    for (const name of this.names) {
      if (!this.agrees(name)) continue;
      const [left, right] = [this.leftCells[name], this.rightCells[name]];
      const letters = lettersFromName(bytes, start, end, cells[left], cells[left + 2]);
      fromName +=
        this.levels[name] === 0
          ? letters
          : Math.max(letters, lettersFromName(bytes, start, end, cells[right], cells[right + 2]));
    }
    const domains = this.lanes[email].domains as FrequencyTable;
    if (fromName < 3) return;
    const level = this.levels[email];
    const sameDomain =
      level === 2 ? 1 : (domains.others(domainHash(bytes, start, end)) + 1) / (domains.total + PRIOR_RECORDS);
    // A near miss is also what a namesake gets by adding another number.
    const chance = sameDomain * namesakeChance(bytes, start, end, fromName + [0, 2, 0, 4][level]);
    this.leastChance[email] = Math.max(this.leastChance[email], chance);
  }
}
