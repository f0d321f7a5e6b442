import { KINDS } from "../kinds.js";
import { type Frequencies, FrequencyTable, listedEntries } from "../model/frequencies.js";
import type { Profile } from "../model/model.js";
import { isIdentifying } from "../records/layout.js";
import { modelCodeGrader } from "./model-code.js";
import type { Grader } from "./scale.js";
import { TERM_BITS, TEXT_SCALE, textGrader } from "./text.js";

/** A kind's usual chance of agreement counts as much as this many records would, which steadies small data. */
export const PRIOR_RECORDS = 200;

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

function graderOf({ layout, statistics }: Profile, index: number): Grader {
  const { kind, byWords = false } = layout.comparisons[index];
  const { values, terms = values, pieces = values } = statistics[index];
  if (kind === "modelCode") return modelCodeGrader(new FrequencyTable(pieces));
  return KINDS[kind].grade ?? textGrader(termWeights.get(terms) ?? weighTerms(terms), byWords);
}

/** One comparison, ready to run. */
export class Lane {
  /** Where its alternatives' cells are within a record. */
  readonly offsets: Int32Array;
  readonly grade: Grader;
  readonly agreeing: number;
  readonly isText: boolean;
  /** Equality here can make a match alone, so equal hashes are not taken on trust. */
  readonly isIdentifying: boolean;
  /** The chance that two unrelated records are equal here. */
  readonly chance: number;
  private readonly values: FrequencyTable;
  private readonly unlistedShare: number;
  private readonly leastShare: number;
  private readonly sharePerOther: number;

  constructor(profile: Profile, index: number) {
    const comparison = profile.layout.comparisons[index];
    const { values } = profile.statistics[index];
    const kind = KINDS[comparison.kind];
    this.offsets = Int32Array.from(comparison.slots, (slot) => 3 * slot);
    this.grade = graderOf(profile, index);
    this.agreeing = kind.scale.agreeing;
    this.isText = kind.scale === TEXT_SCALE;
    this.isIdentifying = isIdentifying(profile.layout, index);
    this.values = new FrequencyTable(values);
    const records = values.total + PRIOR_RECORDS;
    // Others that have an identifying value are nearly always of the same entity. Even a value that only the two
    // records have could have been met by chance.
    this.sharePerOther = (this.isIdentifying ? 0.01 : 1) / records;
    this.leastShare = ((this.isIdentifying ? 0.005 : 0.25) + PRIOR_RECORDS * kind.chance) / records;
    this.unlistedShare = this.shareOf(values.unlisted);
    this.chance = this.shareOf(values.mean);
  }

  /** The chance that an unrelated record has the value with this hash. */
  share(hash: number): number {
    return this.shareOf(this.values.others(hash));
  }

  /** The same, given the listed frequency that a cell holds. */
  listedShare(listed: number): number {
    return listed === 0 ? this.unlistedShare : this.shareOf(listed);
  }

  private shareOf(others: number): number {
    // One of the others is the record that it is being compared with.
    return others > 1 ? this.leastShare + (others - 1) * this.sharePerOther : this.leastShare;
  }
}
