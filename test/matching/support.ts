import { makePeople, PEOPLE_FIELDS } from "../../bench/support/people.js";
import { hashText } from "../../src/matching/hash.js";
import { batchOf, resolve, reviewReasons, usedColumns } from "../../src/matching/index.js";

export function settingsOf(kinds, more = {}) {
  const fields = Object.entries(kinds).map(([column, kind]) => ({
    column,
    ...(typeof kind === "string" ? { kind } : kind),
  }));
  return { fields, exact: [], mustAgree: [], distinct: [], scoring: "learned", mergeAt: 0.88, reviewAt: 0.8, ...more };
}

/** Rows have an `id`, and may have a `source` index. */
export function batchFor(rows, settings) {
  return {
    ...batchOf(rows, usedColumns(settings)),
    sources: Uint16Array.from(rows, (row) => Number(row.source ?? 0)),
    identities: Uint32Array.from(rows, (row) => hashText(row.id)),
  };
}

/** Rows from lines whose cells are split by `|`, the first being the header. */
export function table(header, ...lines) {
  return lines.map((line) => Object.fromEntries(header.split("|").map((name, at) => [name, line.split("|")[at]])));
}

/** The clusters of several records, such as `["a b", "c d e"]`. */
export function groupsOf(rows, cluster) {
  const groups = new Map();
  for (const [at, row] of rows.entries()) groups.set(cluster[at], [...(groups.get(cluster[at]) ?? []), row.id]);
  return [...groups.values()]
    .filter((ids) => ids.length > 1)
    .map((ids) => ids.sort().join(" "))
    .sort();
}

export async function resolveRows(rows, settings, options = {}) {
  const result = await resolve(batchFor(rows, settings), settings, options);
  const { left, right, reason } = result.review;
  const queue = Array.from(
    left,
    (record, at) =>
      `${[rows[record].id, rows[right[at]].id].sort().join(" ")}: ${reviewReasons(result.model)[reason[at]]}`,
  );
  return { ...result, groups: groupsOf(rows, result.cluster), queue };
}

export const PEOPLE = settingsOf(PEOPLE_FIELDS);

export function generatedPeople(count, seed = 1, repeats = 0.4) {
  const header = `id|entity|${Object.keys(PEOPLE_FIELDS).join("|")}`;
  return makePeople(count, seed, repeats).flatMap(({ entity, line }, at) =>
    table(header, `r${at}|${entity}|${line.replaceAll(",", "|")}`),
  );
}

/** Pairwise precision and recall against the rows' `entity`. */
export function accuracy(rows, cluster) {
  const pairs = (keyOf) => {
    const sizes = new Map();
    for (const [at, row] of rows.entries()) sizes.set(keyOf(row, at), (sizes.get(keyOf(row, at)) ?? 0) + 1);
    return [...sizes.values()].reduce((sum, size) => sum + (size * (size - 1)) / 2, 0);
  };
  const right = pairs((row, at) => `${row.entity} ${cluster[at]}`);
  return { precision: right / pairs((_, at) => cluster[at]), recall: right / pairs((row) => row.entity) };
}
