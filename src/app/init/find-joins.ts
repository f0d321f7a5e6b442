import type { KeyRuleName } from "../../core/join-names.js";
import { quoteName } from "../../core/sql.js";
import { type Column, findColumn } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { countAll } from "../../engines/engine.js";
import { comparedKey, keyRuleFor } from "../../steps/join/key-rules.js";
import { isIdName } from "./guess-type.js";
import { type JoinProposal, shapeOf } from "./profile.js";
import type { Profiled } from "./profile-file.js";

const LEAST_MATCH_RATE = 0.5;
/** A rule that throws more away must match this much more to be worth it. */
const LEAST_GAIN = 0.01;

/** From the rule that throws away least, each with the keys that it could help. */
const RULES: readonly (readonly [KeyRuleName | undefined, RegExp])[] = [
  [undefined, /./],
  ["lower", /\p{L}/u],
  ["email", /<.*@|^mailto:/],
  ["phone", /^\+?[\d ().-]{9,}$/],
  ["alphanumeric", /^(?=.*\p{L})[^@]+$/u],
  ["number", /^[-+]?(0\d+|\d+\.\d+)$/],
  ["digits", /^(\D+\d+\D*|\d+\D+)$/],
];

const TEXT: Column = { name: "value", type: "text" };

interface Side {
  readonly of: Profiled;
  readonly column: Column;
  readonly sample: readonly string[];
}

function sideOf(of: Profiled, name: string): Side {
  const column = findColumn(of.table.columns, name) as Column;
  return { of, column, sample: of.samples[of.table.columns.indexOf(column)] };
}

const letters = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Whether the left column is named after the right key or its table, as `customer_id` is after `customers.id`. */
function isNamedAfter(left: Side, right: Side): boolean {
  const [own, key] = [letters(left.column.name), letters(right.column.name)];
  const thing = letters(right.of.profile.name).replace(/(ie|e)?s$/, "");
  return (own === key && key.length > 2) || (thing.length > 2 && own.includes(thing));
}

/** Any column of small numbers finds partners among dense ids, so such a column needs a name that points elsewhere. */
function mayRefer(left: Side, right: Side): boolean {
  const { name } = left.column;
  const { type } = left.of.profile.columns[left.of.table.columns.indexOf(left.column)];
  if ((type !== "text" && type !== "integer") || left.sample.length === 0) return false;
  if (name === left.of.profile.key) return isNamedAfter(left, right) && left.of.table.rows >= right.of.table.rows;
  return (
    isNamedAfter(left, right) ||
    (isIdName(name) && isIdName(right.column.name)) ||
    [left, right].every(({ sample }) => sample[0]?.includes("@"))
  );
}

/** For each left column, the share of its sample that has a partner under the rule. */
async function matchRates(
  local: LocalEngine,
  lefts: readonly Side[],
  right: Side,
  name?: KeyRuleName,
): Promise<number[]> {
  const { dialect } = local;
  const rule = await keyRuleFor(name, [TEXT]);
  const values = lefts.map(
    ({ sample }, at) => `SELECT ${at} AS side, unnest([${sample.map(dialect.literal).join(", ")}]) AS value`,
  );
  const known = `SELECT ${comparedKey(quoteName(right.column.name), right.column, rule, dialect)} FROM ${right.of.table.relation}`;
  const rows = await local.query<{ side: number; matched: string }>(
    `SELECT side, count(*) AS matched FROM (${values.join(" UNION ALL ")}) WHERE ${comparedKey("value", TEXT, rule, dialect)} IN (${known}) GROUP BY side`,
  );
  return lefts.map(({ sample }, at) => Number(rows.find(({ side }) => side === at)?.matched ?? 0) / sample.length);
}

/** A join fails if its rule cannot read a right key, or makes two of them one. */
async function staysUnique(local: LocalEngine, { of, column }: Side, name?: KeyRuleName): Promise<boolean> {
  if (!name) return true;
  const key = comparedKey(quoteName(column.name), column, await keyRuleFor(name, [column]), local.dialect);
  return (await countAll(local, of.table.relation, { keys: `count(DISTINCT ${key})` })).keys === of.table.rows;
}

async function joinsTo(
  local: LocalEngine,
  right: Side,
  files: readonly Profiled[],
): Promise<(JoinProposal & { named: boolean })[]> {
  const others = files.filter(({ profile }) => shapeOf(profile) !== shapeOf(right.of.profile));
  const lefts = others
    .flatMap((file) => file.table.columns.map(({ name }) => sideOf(file, name)))
    .filter((left) => mayRefer(left, right));
  const best = lefts.map((): { matchRate: number; normalize?: KeyRuleName } => ({ matchRate: 0 }));
  for (const [normalize, helps] of RULES) {
    const isHelped = ({ sample }: Side): boolean => sample.some((value) => helps.test(value));
    if (best.every(({ matchRate }) => matchRate > 1 - LEAST_GAIN)) break;
    if (![right, ...lefts].some(isHelped)) continue;
    const rates = await matchRates(local, lefts, right, normalize);
    const gains = rates.map((rate, at) => rate >= LEAST_MATCH_RATE && rate > best[at].matchRate + LEAST_GAIN);
    if (!gains.includes(true) || !(await staysUnique(local, right, normalize))) continue;
    for (const [at, matchRate] of rates.entries()) if (gains[at]) best[at] = { matchRate, normalize };
  }
  return lefts.flatMap((left, at) =>
    best[at].matchRate > 0
      ? [
          {
            left: left.of.profile.name,
            leftKey: left.column.name,
            right: right.of.profile.name,
            rightKey: right.column.name,
            ...best[at],
            named: isNamedAfter(left, right),
          },
        ]
      : [],
  );
}

/** The likeliest join for each pair of files in which a column of one refers to a key of the other. */
export async function findJoins(local: LocalEngine, files: readonly Profiled[]): Promise<JoinProposal[]> {
  const keys = files.flatMap((file) => file.profile.candidateKeys.map((name) => sideOf(file, name)));
  const found = (await Promise.all(keys.map((key) => joinsTo(local, key, files)))).flat();
  found.sort((a, b) => Number(b.named) - Number(a.named) || b.matchRate - a.matchRate);
  const joins: JoinProposal[] = [];
  for (const { named: _named, ...join } of found) {
    const competes = ({ left, leftKey, right }: JoinProposal): boolean =>
      (left === join.left && (right === join.right || leftKey === join.leftKey)) ||
      (left === join.right && right === join.left);
    if (!joins.some(competes)) joins.push(join);
  }
  return joins;
}
