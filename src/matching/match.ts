import { weighRivals } from "./cluster/rivalry.js";
import { type Model, probabilityOf } from "./model/model.js";
import { compareRecords, type Records } from "./records/records.js";
import { learn, type RunOptions, runner, scoreCandidates } from "./resolve.js";
import type { MatchSettings, Placeholder, RecordBatch, ScoredPairs } from "./types.js";

export interface Matches {
  readonly model: Model;
  readonly placeholders: readonly Placeholder[];
  /** For each left record, the index in the batch of its best and second-best right record, or -1, and their scores. */
  readonly best: Int32Array;
  readonly score: Float32Array;
  readonly runnerUp: Int32Array;
  readonly runnerUpScore: Float32Array;
}

/** Values are counted in about this many records, so that a large reference costs little more than reading it. */
const COUNTED = 400_000;

/** Finds each left record's best right record. One batch holds both: source 0 is the left and comes first. */
export async function match(batch: RecordBatch, settings: MatchSettings, options: RunOptions = {}): Promise<Matches> {
  const firstRight = batch.sources?.indexOf(1) ?? -1;
  const probes = firstRight < 0 ? batch.count : firstRight;
  const learned = await learn(batch, { ...settings, distinct: [0, 1] }, options, { counted: COUNTED, probes });
  const { model, records, placeholders } = learned;
  return {
    model,
    placeholders,
    ...chooseMatches(model, records, await scoreCandidates(learned, runner(options)), probes),
  };
}

export type Chosen = Omit<Matches, "model" | "placeholders">;

/** The best candidates of the first `probes` records. A pair's left is the record of source 0. */
export function chooseMatches(model: Model, records: Records, pairs: ScoredPairs, probes: number): Chosen {
  // A clear best candidate gains from having no rival, but rivals take nothing away: many rows may share a match.
  const contested = model.settings.scoring === "learned" ? weighRivals(model, records.sources, pairs) : pairs.weight;
  const weights = pairs.weight.map((own, pair) => Math.max(own, contested[pair]));
  const [first, second] = [new Int32Array(probes).fill(-1), new Int32Array(probes).fill(-1)];
  const beats = (pair: number, other: number): boolean =>
    other < 0 || (weights[other] - weights[pair] || compareRecords(records, pairs.right[pair], pairs.right[other])) < 0;
  for (let pair = 0; pair < weights.length; pair++) {
    const left = pairs.left[pair];
    if (beats(pair, first[left])) [first[left], second[left]] = [pair, first[left]];
    else if (beats(pair, second[left])) second[left] = pair;
  }
  const recordsOf = (chosen: Int32Array): Int32Array => chosen.map((pair) => (pair < 0 ? -1 : pairs.right[pair]));
  const scoresOf = (chosen: Int32Array): Float32Array =>
    Float32Array.from(chosen, (pair) => (pair < 0 ? Number.NaN : probabilityOf(weights[pair])));
  return {
    best: recordsOf(first),
    score: scoresOf(first),
    runnerUp: recordsOf(second),
    runnerUpScore: scoresOf(second),
  };
}
