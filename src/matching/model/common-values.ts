import { tokenSortRatio } from "../compare/similarity.js";
import { hashText } from "../hash.js";
import { IntMap } from "../int-map.js";
import type { ComparedKind } from "../kinds.js";
import { KINDS } from "../kinds.js";
import type { Layout } from "../records/layout.js";
import { cellOf, compareRecords, lotOf, type Records, shareValue } from "../records/records.js";

/** Slots whose values are counted together. */
export interface Vocabulary {
  readonly kind: ComparedKind;
  readonly slots: readonly number[];
  /** Each value is meant to belong to one entity. */
  readonly unique: boolean;
}

export interface Counted {
  /** The hash and the record of each value that was counted, side by side. */
  readonly gathered: Int32Array;
  readonly counts: IntMap;
  /** Records with a lot below this were counted. */
  readonly lotLimit: number;
}

export interface FoundPlaceholder {
  readonly hash: number;
  readonly count: number;
  /** A record that has it. */
  readonly record: number;
}

/** A value that should be unique is looked into once this many records have it. */
const SUSPECT_COUNT = 5;
/** So many of the commonest values are looked into in any column. */
const COMMONEST = 64;
const MEMBERS = 20;
/** By kind, how many times as common as the sixth commonest value a value must be to be taken for a default. */
const OUTLIER_RATIOS: Partial<Record<ComparedKind, number>> = {
  date: 8,
  number: 8,
  address: 8,
  givenName: 30,
  familyName: 30,
  orgName: 30,
  text: 30,
};
const DEFAULT_NUMBERS = ["0", "-1", "999", "9999", "-999", "-9999"].map(hashText);

interface Suspect {
  readonly hash: number;
  readonly count: number;
  /** A sample of the records that have the value, by lot. */
  readonly members: number[];
}

function findSuspects(counts: IntMap, unique: boolean): Suspect[] {
  const { entries } = counts;
  let suspects: Suspect[] = [];
  let least = SUSPECT_COUNT;
  const commonestFirst = (a: Suspect, b: Suspect): number => b.count - a.count || a.hash - b.hash;
  for (let at = 0; at < entries.length; at += 2) {
    if (entries[at + 1] < least) continue;
    suspects.push({ hash: entries[at], count: entries[at + 1], members: [] });
    if (unique || suspects.length < 8 * COMMONEST) continue;
    suspects = suspects.sort(commonestFirst).slice(0, COMMONEST);
    least = suspects[COMMONEST - 1].count;
  }
  return suspects.sort(commonestFirst).slice(0, unique ? undefined : COMMONEST);
}

function gatherMembers(records: Records, { gathered, lotLimit }: Counted, suspects: readonly Suspect[]): void {
  const places = new IntMap(Math.max(4000, suspects.length * 2));
  for (let place = 0; place < suspects.length; place++) places.add(suspects[place].hash, place + 1);
  const limits = Float64Array.from(suspects, ({ count }) => lotLimit * Math.min(1, MEMBERS / count));
  for (let at = 0; at < gathered.length; at += 2) {
    const place = places.get(gathered[at]) - 1;
    if (place >= 0 && lotOf(records, gathered[at + 1]) < limits[place]) suspects[place].members.push(gathered[at + 1]);
  }
}

/** The share of the other telling comparisons in which two records resemble each other; NaN if they have none. */
function resemblance(records: Records, others: Layout["comparisons"], a: number, b: number): number {
  const { cells, bytes } = records;
  let compared = 0;
  let alike = 0;
  for (const { slots, kind } of others) {
    const first = cellOf(records, a, slots[0]);
    const second = cellOf(records, b, slots[0]);
    if (cells[first + 1] === 0 || cells[second + 1] === 0) continue;
    compared++;
    if (shareValue(records, a, b, slots)) alike++;
    else if (
      !KINDS[kind].grade &&
      tokenSortRatio(bytes, cells[first], cells[first + 3], cells[second], cells[second + 3]) >= 0.6
    )
      alike++;
  }
  return alike / compared;
}

function resemblances(records: Records, others: Layout["comparisons"], members: number[]): number[] {
  members.sort((a, b) => lotOf(records, a) - lotOf(records, b) || compareRecords(records, a, b));
  return members
    .slice(1)
    .map((member, i) => resemblance(records, others, members[i], member))
    .filter((share) => !Number.isNaN(share));
}

/**
 * Looks at the records that share each common value. If they otherwise disagree, and the value should be unique or is
 * far too common, it is a placeholder. If they mostly agree they are one large entity, and the value is still rare
 * among entities. `counts` is corrected for both.
 */
export function reviewCommonValues(
  records: Records,
  layout: Layout,
  vocabulary: Vocabulary,
  counted: Counted,
): FoundPlaceholder[] {
  const { counts } = counted;
  const { kind, slots, unique } = vocabulary;
  const others = layout.comparisons.filter(
    (other) => KINDS[other.kind].reach !== "broad" && other.slots[0] !== slots[0],
  );
  const suspects =
    others.length === 0 || (KINDS[kind].reach === "broad" && !unique && !(kind in OUTLIER_RATIOS))
      ? []
      : findSuspects(counts, unique);
  if (suspects.length === 0) return [];
  gatherMembers(records, counted, suspects);
  const outlierCount = (OUTLIER_RATIOS[kind] ?? Number.POSITIVE_INFINITY) * (suspects[5]?.count ?? 2);
  const found: FoundPlaceholder[] = [];
  for (const [place, { hash, count, members }] of suspects.entries()) {
    const shares = resemblances(records, others, members);
    if (shares.length < 3) continue;
    const rate = (test: (share: number) => boolean): number => shares.filter(test).length / shares.length;
    const cohesion = rate((share) => share >= 0.5);
    const isOutlier =
      count >= outlierCount && counts.size >= 30 && (kind !== "number" || DEFAULT_NUMBERS.includes(hash));
    const disagree = rate((share) => share > 0) < 0.15 || (count >= 20 && cohesion < 0.15);
    if ((unique || isOutlier) && disagree) found.push({ hash, count, record: members[0] });
    else if (place < COMMONEST && count >= 8 && KINDS[kind].reach !== "broad")
      counts.add(hash, -Math.floor((count - 4) * cohesion));
  }
  // Where many values are like that, they are what the column is for: it names groups, such as employers.
  if (found.length > 3 && found.length > counts.size / 10) return [];
  for (const { hash, count } of found) counts.add(hash, -count);
  return found;
}
