import type { Accuracy, Evaluation, LabelledPair } from "../../app/project/results.js";
import { formatCount, formatScore, listed, plural } from "../../core/words.js";
import { type Cell, oneLine } from "../grid.js";
import { paintData } from "../terminal.js";
import { section } from "./layout.js";

const SHOWN_PAIRS = 5;

const ratio = (value: number | null): string => (value === null ? "n/a" : value.toFixed(4));

function accuracyCells({ precision, recall, f1, falsePositives, falseNegatives }: Accuracy): string[] {
  return [ratio(precision), ratio(recall), ratio(f1), formatCount(falsePositives), formatCount(falseNegatives)];
}

function pairSection(title: string, count: number, pairs: readonly LabelledPair[]): string[] {
  const rows = pairs.slice(0, SHOWN_PAIRS).map(({ left, right, score }) => [left, right, formatScore(score)]);
  const share = count > rows.length ? `, ${rows.length} of ${formatCount(count)}` : "";
  return section(title + share, rows, { header: ["record", "with", "score"], whole: [0, 1] });
}

export function evaluationLines(evaluation: Evaluation): string[] {
  const { step, run, labelledRecords, unknownRecords, missedByBlocking, mergeAt } = evaluation;
  const { truePositives, falsePositives, falseNegatives } = evaluation;
  const [precision, recall, f1] = accuracyCells(evaluation);
  const thresholds = evaluation.thresholds.map((row): Cell[] => [
    String(row.threshold),
    ...accuracyCells(row),
    { text: row.threshold === mergeAt ? "this run" : "", style: "green" },
  ]);
  const unknown = `Left out ${plural(unknownRecords.count, "label")} for records that the run does not hold, such as ${listed(unknownRecords.samples)}.`;
  return [
    paintData("bold", `precision ${precision} | recall ${recall} | F1 ${f1}`),
    `${step}, run ${run}, on ${plural(labelledRecords, "labelled record")}: ${plural(truePositives, "pair")} rightly merged, ` +
      `${formatCount(falsePositives)} wrongly merged, ${formatCount(falseNegatives)} missed.`,
    `Blocking never compared ${formatCount(missedByBlocking.count)} of those missed.`,
    ...(unknownRecords.count > 0 ? [paintData("yellow", oneLine(unknown))] : []),
    ...section("By threshold", thresholds, {
      header: ["mergeAt", "precision", "recall", "F1", "wrong", "missed", ""],
      alignRight: [1, 2, 3, 4, 5],
    }),
    ...pairSection("Wrongly merged", falsePositives, evaluation.falseMerges),
    ...pairSection("Missed, though compared", falseNegatives - missedByBlocking.count, evaluation.missedMerges),
    ...pairSection("Missed by blocking", missedByBlocking.count, missedByBlocking.samples),
  ];
}
