import { type Problem, problemsError, readAnswers } from "../answers.js";
import { findMembers } from "../references.js";
import type { ResolvedRun } from "../resolved-run.js";
import type { UserFile } from "../user-file.js";
import { type Partition, pairsOf, type Truth, UNKNOWN_SAMPLES } from "./truth.js";

interface LabelledPositions {
  readonly row: number;
  readonly same: boolean;
  readonly ends: readonly number[];
}

/** A pair that is listed twice counts once. */
function distinctPairs(pairs: readonly LabelledPositions[], problems: Problem[]): LabelledPositions[] {
  const first = new Map<string, LabelledPositions>();
  for (const pair of pairs) {
    const earlier = first.get(String(pair.ends));
    if (!earlier) first.set(String(pair.ends), pair);
    else if (earlier.same !== pair.same)
      problems.push({ row: pair.row, message: `row ${earlier.row} gives the same pair the opposite answer.` });
  }
  return [...first.values()];
}

/** Labels on single pairs, such as an answered review table. They say nothing of any other pair. */
export async function readPairTruth(run: ResolvedRun, file: UserFile): Promise<Truth> {
  const { answers, problems } = await readAnswers(run, file);
  const names = answers.flatMap(({ left, right }) => [left, right]);
  const members = await findMembers(run, names);
  const placed = answers.flatMap(({ row, kind }, at) => {
    const [left, right] = members.slice(2 * at, 2 * at + 2);
    if (!left || !right || left.position === right.position) return [];
    return [{ row, same: kind === "same", ends: [left.position, right.position].sort((one, other) => one - other) }];
  });
  const pairs = distinctPairs(placed, problems);
  if (problems.length > 0) throw problemsError(file.name, problems, "Nothing was measured.");

  const unknown = [...new Set(names.filter((_, at) => !members[at]))];
  const those = (partition: Partition, same: boolean, merged: boolean): (readonly number[])[] =>
    pairs
      .filter((pair) => pair.same === same && (partition[pair.ends[0]] === partition[pair.ends[1]]) === merged)
      .map(({ ends }) => ends);
  return {
    labelledRecords: new Set(pairs.flatMap(({ ends }) => ends)).size,
    unknownRecords: { count: unknown.length, samples: unknown.slice(0, UNKNOWN_SAMPLES) },
    count(partition) {
      const both = those(partition, true, true).length;
      return {
        both,
        labelled: both + those(partition, true, false).length,
        merged: both + those(partition, false, true).length,
      };
    },
    missed: (partition) => pairsOf(those(partition, true, false)),
    wrong: (partition, most) => pairsOf(those(partition, false, true).slice(0, most)),
  };
}
