import { KeyMaker } from "./blocking/key-maker.js";
import { MISSING } from "./compare/scale.js";
import { textOf } from "./hash.js";
import { KINDS } from "./kinds.js";
import type { Model } from "./model/model.js";
import { prepareRecords } from "./model/prepare.js";
import { Scorer } from "./model/scorer.js";
import { batchOf, usedColumns } from "./records/batch.js";
import { hashAt, shareValue, valueText } from "./records/records.js";
import type { Evidence, PairExplanation, Pairs, RawRecord, RecordBatch } from "./types.js";

/** The place among `b`'s keys of one that `a` has too, or -1. */
function sharedKey(maker: KeyMaker, a: number, b: number): number {
  const first = maker.keys.slice(0, maker.keysOf(a));
  return maker.keys.subarray(0, maker.keysOf(b)).findIndex((key) => first.includes(key));
}

function explainBlocking({ model, records }: Scorer, a: number, b: number): PairExplanation["blocking"] {
  const maker = new KeyMaker(model, records);
  const { comparisons } = model.layout;
  const key = sharedKey(maker, a, b);
  if (key < 0) {
    const common = comparisons.filter(({ slots }) => shareValue(records, a, b, slots)).map(({ name }) => name);
    const reason =
      common.length === 0
        ? "they have no value in common"
        : `they share only ${common.join(" and ")}, as too many other records do`;
    return { paired: false, reason };
  }
  if (maker.firstOrigins[key] < 0) return { paired: true, reason: "they share an exact key" };
  const [first, second] = [maker.firstOrigins[key], maker.secondOrigins[key]].map((origin) => comparisons[origin].name);
  return {
    paired: true,
    reason:
      first === second
        ? `they share something rare in ${first}`
        : `few others share both ${first} and ${second} with them`,
  };
}

function fieldEvidence(scorer: Scorer, a: number, b: number): Evidence[] {
  const { model, records, comparer, likelihood, similarities } = scorer;
  const present = similarities.filter((similarity) => !Number.isNaN(similarity)).length;
  return model.layout.comparisons.map(({ name, columns, slots, kind }, index) => {
    const firstValue = (record: number): string | null =>
      slots.map((slot) => valueText(records, record, slot)).find(Boolean) ?? null;
    const missing = { name, columns, left: firstValue(a), right: firstValue(b), level: "missing", weight: 0 };
    if (!scorer.isLearned) {
      const similarity = similarities[index];
      return Number.isNaN(similarity)
        ? missing
        : { ...missing, level: `${Math.round(100 * similarity)}% alike`, weight: similarity / present };
    }
    if (comparer.levels[index] === MISSING) return missing;
    const [left, right] = [comparer.leftCells[index], comparer.rightCells[index]].map((cell) =>
      textOf(records.bytes, records.cells[cell], records.cells[cell + 3]),
    );
    return {
      name,
      columns,
      left,
      right,
      level: KINDS[kind].scale.levels[comparer.levels[index]].label,
      weight: Math.log2(likelihood.ratio(index)),
    };
  });
}

/** Puts the prior before the fields' evidence and, after it, what is taken back for the chance of a relation. */
function withGeneralEvidence({ model, likelihood }: Scorer, fields: readonly Evidence[]): Evidence[] {
  const general = { columns: [], left: null, right: null };
  const evidence = [
    { ...general, name: "prior", level: "any two records", weight: Math.log2(model.weights.prior) },
    ...fields,
  ];
  const related = [...likelihood.odds.subarray(1)];
  if (related.length === 0) return evidence;
  const { label } = model.weights.relations[related.indexOf(Math.max(...related))];
  const odds = likelihood.matchOdds();
  const weight = odds === 0 ? 0 : Math.min(0, Math.log2(odds) - totalWeight(evidence));
  return [...evidence, { ...general, name: "related", level: `could be ${label}`, weight }];
}

function totalWeight(evidence: readonly Evidence[]): number {
  return evidence.reduce((sum, item) => sum + item.weight, 0);
}

export function explainRecords(scorer: Scorer, a: number, b: number): PairExplanation {
  const { model, records } = scorer;
  const odds = scorer.odds(a, b);
  const fields = fieldEvidence(scorer, a, b);

  const evidence = scorer.isLearned ? withGeneralEvidence(scorer, fields) : fields;
  const weight = totalWeight(evidence);
  const exact = model.settings.exact[scorer.exactKey(a, b)] ?? null;
  const conflicts = model.layout.mustAgree
    .filter(
      ({ slot }) =>
        hashAt(records, a, slot) !== 0 && hashAt(records, b, slot) !== 0 && !shareValue(records, a, b, [slot]),
    )
    .map(({ column }) => column ?? "generation");
  const score = scorer.isLearned ? odds / (1 + odds) : weight;
  return { score: exact ? 1 : score, weight, evidence, exact, conflicts, blocking: explainBlocking(scorer, a, b) };
}

/** Why two records, given by their raw values, score as they do. */
export function explainPair(model: Model, left: RawRecord, right: RawRecord): PairExplanation {
  return explainRecords(
    new Scorer(model, prepareRecords(model, batchOf([left, right], usedColumns(model.settings)))),
    0,
    1,
  );
}

/** Each pair's own score from 0 to 1, and 1 in `paired` where the two share a blocking key. */
export function assessPairs(
  model: Model,
  batch: RecordBatch,
  { left, right }: Pairs,
): { score: Float32Array; paired: Uint8Array } {
  const records = prepareRecords(model, batch);
  const scorer = new Scorer(model, records);
  const maker = new KeyMaker(model, records);
  return {
    score: Float32Array.from(left, (a, pair) =>
      scorer.exactKey(a, right[pair]) >= 0 ? 1 : 1 - 1 / (1 + scorer.odds(a, right[pair])),
    ),
    paired: Uint8Array.from(left, (a, pair) => Number(sharedKey(maker, a, right[pair]) >= 0)),
  };
}
