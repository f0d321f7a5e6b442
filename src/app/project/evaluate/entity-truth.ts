import { OnefoldError } from "../../../core/errors.js";
import { formatCount, quoted } from "../../../core/words.js";
import type { Pairs } from "../../../matching/index.js";
import { POSITION } from "../../../store/resolve-files.js";
import type { ResolvedRun } from "../resolved-run.js";
import type { UserFile } from "../user-file.js";
import { readIntegers } from "./read-integers.js";
import { type PairCounts, type Partition, pairsOf, type Truth, UNKNOWN_SAMPLES } from "./truth.js";

const LABEL_COLUMNS = ["entity", "entity_id", "cluster", "cluster_id", "label"];
const NEEDED = "the columns record and entity; or source, key and entity; or left, right and decision";

/** Each missed pair is scored. Far more than this means a label that stands for "none", or the wrong column. */
const MOST_MISSED_PAIRS = 20_000_000;

/** A query for each labelled row's `name`, `label` and `_row`, and the `position` of each record that it may name. */
function labelsQuery(run: ResolvedRun, file: UserFile): string {
  const [source, key] = [file.column("source"), file.column("record", "key", "id")];
  const label = file.column(...LABEL_COLUMNS);
  if (!key || !label) throw file.lacks(NEEDED);
  const name = source && !file.column("record") ? `${source} || ':' || ${key}` : key;
  const labels = `(SELECT ${name} AS name, ${label} AS label, _row FROM ${file.relation} WHERE ${key} IS NOT NULL AND ${label} IS NOT NULL)`;
  // A key stands for a record on its own, unless it is also a record's whole name.
  const members = run.relation("members");
  return `SELECT name, label, _row, coalesce(named.${POSITION}, keyed.${POSITION}) AS position FROM ${labels}
    LEFT JOIN ${members} AS named ON name = named.source || ':' || named.key
    LEFT JOIN ${members} AS keyed ON name = keyed.key`;
}

async function refuseAmbiguity(run: ResolvedRun, file: UserFile, labels: string): Promise<void> {
  const first = async (group: string, differing: string): Promise<string | undefined> => {
    const [row] = await run.query<{ name: string; rows: string }>(
      `SELECT min(name) AS name, array_to_string(list_sort(list(DISTINCT _row))[1:3], ' and ') AS "rows" FROM ${labels}
       WHERE ${group} IN (SELECT ${group} FROM ${labels} GROUP BY 1 HAVING min(${differing}) <> max(${differing}))
       GROUP BY ${group} ORDER BY min(_row) LIMIT 1`,
    );
    return row && `${file.name} row ${row.rows}: ${quoted(row.name)}`;
  };
  const shared = await first("_row", "position");
  if (shared)
    throw new OnefoldError("data", `${shared} is a key in several sources. Write TABLE:KEY, or add a source column.`);
  const twice = await first("position", "label");
  if (twice) throw new OnefoldError("data", `${twice} has two different labels. Keep one.`);
}

/** The records of each label, as runs of `positions`. */
function* labelGroups(positions: Int32Array, labels: Int32Array): Generator<Int32Array> {
  for (let start = 0, end = 1; start < positions.length; end++) {
    if (labels[end] === labels[start]) continue;
    yield positions.subarray(start, end);
    start = end;
  }
}

/** Each record pairs with those of its label, and of its entity, that came before it. */
function countPairs(groups: Iterable<Int32Array>, partition: Partition): PairCounts {
  const [inEntity, inBoth] = [new Uint32Array(partition.length), new Uint32Array(partition.length)];
  const counts = { labelled: 0, merged: 0, both: 0 };
  for (const group of groups) {
    counts.labelled += (group.length * (group.length - 1)) / 2;
    for (const record of group) {
      counts.merged += inEntity[partition[record]]++;
      counts.both += inBoth[partition[record]]++;
    }
    for (const record of group) inBoth[partition[record]] = 0;
  }
  return counts;
}

function missedPairs(groups: Iterable<Int32Array>, partition: Partition, count: number): Pairs {
  const pairs = { left: new Uint32Array(count), right: new Uint32Array(count) };
  let pair = 0;
  for (const group of groups) {
    // Sorted by entity, each record pairs with all before its own entity's run, and no merged pair is visited.
    const sorted = group.toSorted((one, other) => partition[one] - partition[other]);
    for (let at = 1, runStart = 0; at < sorted.length; at++) {
      if (partition[sorted[at]] !== partition[sorted[at - 1]]) runStart = at;
      pairs.left.set(sorted.subarray(0, runStart), pair);
      pairs.right.fill(sorted[at], pair, pair + runStart);
      pair += runStart;
    }
  }
  return pairs;
}

function wrongPairs(groups: Iterable<Int32Array>, partition: Partition, most: number): Pairs {
  const seenIn = new Int32Array(partition.length).fill(-1);
  const pairs: number[][] = [];
  for (const group of groups) {
    const intruder = group.find((record) => seenIn[partition[record]] >= 0);
    if (intruder !== undefined) pairs.push([seenIn[partition[intruder]], intruder]);
    for (const record of group) seenIn[partition[record]] = record;
    if (pairs.length >= most) break;
  }
  return pairsOf(pairs);
}

/** Labels that give each record its true entity. Records without a label are left out of every count. */
export async function readEntityTruth(run: ResolvedRun, file: UserFile): Promise<Truth> {
  const engine = await run.engine();
  const stored = await engine.store(labelsQuery(run, file));
  try {
    await refuseAmbiguity(run, file, stored.relation);
    const [unknownRecords] = await run.query<Truth["unknownRecords"]>(
      `SELECT CAST(count(*) AS DOUBLE) AS count, coalesce(min(name, ${UNKNOWN_SAMPLES}), []) AS samples FROM ${stored.relation} WHERE position IS NULL`,
    );
    const [positions, labels] = await readIntegers(
      engine,
      `SELECT DISTINCT position, min(position) OVER (PARTITION BY label) AS first FROM ${stored.relation} WHERE position IS NOT NULL ORDER BY 2, 1`,
      ["position", "first"],
    );
    const groups = (): Iterable<Int32Array> => labelGroups(positions, labels);
    return {
      labelledRecords: positions.length,
      unknownRecords,
      count: (partition) => countPairs(groups(), partition),
      wrong: (partition, most) => wrongPairs(groups(), partition, most),
      missed(partition) {
        const { labelled, both } = countPairs(groups(), partition);
        if (labelled - both <= MOST_MISSED_PAIRS) return missedPairs(groups(), partition, labelled - both);
        throw new OnefoldError(
          "data",
          `${file.name} joins ${formatCount(labelled - both)} pairs that the run does not, and the limit is ${formatCount(MOST_MISSED_PAIRS)}. ` +
            "If one label stands for records that have no match, give each of them its own.",
        );
      },
    };
  } finally {
    await engine.release(stored);
  }
}
