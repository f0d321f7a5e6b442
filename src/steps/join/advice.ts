import { KEY_RULES, type KeyRuleName } from "../../core/join-names.js";
import type { JoinSpec } from "../../core/pipeline/step-schema.js";
import type { Finding } from "../../core/summary.js";
import { formatCount, formatShare, listed, plural, quoted } from "../../core/words.js";
import type { RunContext } from "../../tables/context.js";
import { SAMPLE_ROWS } from "../../tables/rejects.js";
import type { Indexed } from "./joined-rows.js";
import { keyNames, keyOf, ruleName, rulesFor, writtenKeyOf } from "./sides.js";

type Advice = Omit<Finding, "table">;

/** A join that matches a smaller share of its rows is tried with the other rules. */
const LITTLE = 0.8;
/** Beyond this many distinct keys, the rules are first tried on some unmatched ones. */
const TRIAL_KEYS = 20_000;

export async function unreadableKeys(
  spec: JoinSpec,
  { left, leftIndex }: Indexed,
  { engine }: RunContext,
): Promise<Advice[]> {
  if (leftIndex.unreadable === 0) return [];
  const written = writtenKeyOf(left, engine.dialect);
  const rows = await engine.query<{ value: string }>(
    `SELECT ${written} AS value FROM ${leftIndex.relation} WHERE __key IS NULL AND ${written} IS NOT NULL ORDER BY __first LIMIT ${SAMPLE_ROWS}`,
  );
  const samples = rows.map(({ value }) => value);
  const message =
    `${ruleName(spec)} cannot read the ${keyNames(left)} of ${plural(leftIndex.unreadable, "row")} in ${left.name}, ` +
    `such as ${listed(samples.map((value) => quoted(value)))}. Such a row matches nothing.`;
  return [{ code: "unreadableKey", message, count: leftIndex.unreadable, samples }];
}

/** Of these rules, the one under which the most rows of the left index entries in `keys` have a partner. */
async function bestRule(
  names: readonly KeyRuleName[],
  keys: string,
  { left, right }: Indexed,
  { engine, plan }: RunContext,
): Promise<{ name: KeyRuleName; matched: number }> {
  const counts = await Promise.all(
    names.map(async (name, at) => {
      const rules = await rulesFor(name, left, right, plan.pipeline.country);
      const known = `SELECT ${keyOf(right, rules, engine.dialect)} FROM ${right.table.relation}`;
      return `(SELECT sum(__rows) FROM ${keys} WHERE ${keyOf(left, rules, engine.dialect)} IN (${known})) AS c${at}`;
    }),
  );
  const [row] = await engine.query(`SELECT ${counts.join(", ")}`);
  return names
    .map((name, at) => ({ name, matched: Number(row[`c${at}`] ?? 0) }))
    .reduce((best, each) => (each.matched > best.matched ? each : best));
}

export async function betterRule(spec: JoinSpec, join: Indexed, context: RunContext): Promise<Advice[]> {
  const { left, right, leftIndex } = join;
  const hasText = [...left.key, ...right.key].some(({ type }) => type === "text");
  if (!hasText || leftIndex.matched >= left.table.rows * LITTLE) return [];

  // The rules that throw away least come first, and so win a tie.
  let names = KEY_RULES.filter((name) => name !== spec.normalize).sort(
    (a, b) => Number(a === "digits") - Number(b === "digits"),
  );
  if (leftIndex.rows > TRIAL_KEYS) {
    const some = `(SELECT * FROM ${leftIndex.relation} WHERE NOT __matched ORDER BY __first LIMIT ${TRIAL_KEYS})`;
    const trial = await bestRule(names, some, join, context);
    if (trial.matched === 0) return [];
    names = [trial.name];
  }
  const { name, matched } = await bestRule(names, leftIndex.relation, join, context);
  if (matched <= leftIndex.matched) return [];
  const message =
    `${formatCount(leftIndex.matched)} of ${plural(left.table.rows, "row")} matched. With normalize set to ${name}, ` +
    `${formatCount(matched)} would (${formatShare(matched / left.table.rows)}).`;
  return [{ code: "betterKeyRule", message, count: matched, samples: [{ normalize: name }] }];
}
