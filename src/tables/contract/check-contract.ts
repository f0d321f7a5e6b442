import { OnefoldError } from "../../core/errors.js";
import type { PlanNode } from "../../core/graph.js";
import type { Contract } from "../../core/pipeline/table-keys.js";
import { countWhere, quoteName } from "../../core/sql.js";
import type { Finding, RuleResult, TableFigures } from "../../core/summary.js";
import { type Column, LINEAGE, ORDER, type Table } from "../../core/table.js";
import { formatShare, plural, quoted } from "../../core/words.js";
import { countAll, type Engine } from "../../engines/engine.js";
import type { RunContext } from "../context.js";
import { exactQuery, type SqlInputs } from "../exact-decimals.js";
import { lineageList, placeOfRow, rawValues, reportTable, SAMPLE_ROWS } from "../rejects.js";
import { bindExpression, namedRelation } from "../user-sql.js";
import { type RowRule, rowRulesOf } from "./rules.js";

export interface ContractResult {
  readonly rules: readonly RuleResult[];
  readonly findings: readonly Finding[];
  /** One row for each rule that each row breaks. */
  readonly violations: Table;
}

const VIOLATION_COLUMNS: readonly Column[] = [
  ...LINEAGE,
  { name: "rule", type: "text" },
  { name: "raw", type: "json" },
];

/** Tests every rule in one pass, so that a table which meets its contract is read once. */
async function brokenRules(engine: Engine, relation: string, rules: readonly RowRule[]): Promise<RowRule[]> {
  if (rules.length === 0) return [];
  const flags = rules.flatMap(({ broken, screen }, at) => (screen ? [] : [`, ${broken} AS __broken_${at}`]));
  const aggregates = rules.map(({ screen }, at) => [at, screen ?? countWhere(`__broken_${at}`)]);
  const flagged = `(SELECT *${flags.join("")} FROM ${relation})`;
  const counts = await countAll(engine, flagged, Object.fromEntries(aggregates));
  return rules.filter((_, at) => counts[at] > 0);
}

async function reportRule(
  engine: Engine,
  table: Table,
  node: PlanNode,
  rule: RowRule,
): Promise<{ finding: Finding; query: string }> {
  const { dialect } = engine;
  const offenders = await engine.store(
    `SELECT * FROM (SELECT *, ${rule.broken} AS __broken FROM ${namedRelation(table, node)}) WHERE __broken`,
  );
  const lineage = lineageList(table, dialect);
  const shown = rule.columns.filter((column) => !LINEAGE.some((each) => each.name === column.name));
  const values = shown.map(
    (column) => `${dialect.asText(quoteName(column.name), column)} AS ${quoteName(column.name)}`,
  );
  const samples = await engine.query(
    `SELECT ${[lineage, ...values].join(", ")} FROM ${offenders.relation} ORDER BY ${ORDER} LIMIT ${SAMPLE_ROWS}`,
  );
  const examples = samples.map((row) => {
    const cells = shown.map(
      (column) => `${column.name} is ${row[column.name] === null ? "empty" : quoted(row[column.name])}`,
    );
    return `\n  ${placeOfRow(row)}: ${cells.join(", ")}`;
  });
  const message = `${rule.demand}, which ${plural(offenders.rows, "row breaks", "rows break")}:${examples.join("")}`;
  return {
    finding: { code: rule.code, table: node.name, message, count: offenders.rows, samples },
    query: `SELECT ${lineage}, ${dialect.literal(rule.demand)} AS rule, ${rawValues(table, dialect)} AS raw, ${ORDER} AS __place FROM ${offenders.relation}`,
  };
}

/** The rules about the table as a whole, each with what was found instead when it fails. */
function tableRules(
  { minRows, minMatchRate }: Contract,
  { rows, matchRate }: TableFigures,
): (RuleResult & { found: string })[] {
  const rules = [];
  if (minRows !== undefined) {
    const demand = `there must be at least ${plural(minRows, "row")}`;
    rules.push({ code: "minRows", demand, columns: [], passed: rows >= minRows, found: plural(rows, "row") });
  }
  if (minMatchRate !== undefined) {
    if (matchRate === undefined) throw new OnefoldError("usage", "minMatchRate applies only to a join or match step.");
    const demand = `at least ${formatShare(minMatchRate)} of the rows must match`;
    rules.push({
      code: "minMatchRate",
      demand,
      columns: [],
      passed: matchRate >= minMatchRate,
      found: formatShare(matchRate),
    });
  }
  return rules;
}

/** What the contract's own SQL must read, so that it rounds no decimal. */
async function inputsForChecks(given: SqlInputs<Table>, node: PlanNode): Promise<SqlInputs<Table>> {
  const checks = Object.values(node.spec.contract?.checks ?? {});
  if (checks.length === 0) return given;
  return exactQuery(given, node, async ({ table, context }) => {
    const bound = await Promise.all(checks.map((sql) => bindExpression(sql, table, node, context)));
    return `SELECT ${bound.join(", ")} FROM ${namedRelation(table, node)}`;
  });
}

export async function checkContract(
  input: Table,
  figures: TableFigures,
  node: PlanNode,
  runContext: RunContext,
): Promise<ContractResult> {
  const { table, context } = await inputsForChecks({ table: input, context: runContext }, node);
  const { engine } = context;
  const contract = node.spec.contract ?? {};
  const wholeRules = tableRules(contract, figures);
  const rowRules = await rowRulesOf(contract, table, node, context);
  const broken = await brokenRules(engine, namedRelation(table, node), rowRules);
  const reports = await Promise.all(broken.map((rule) => reportRule(engine, table, node, rule)));

  const rowResults = rowRules.map((rule) => ({
    code: rule.code,
    demand: rule.demand,
    columns: rule.columns.map(({ name }) => name),
    passed: !broken.includes(rule),
  }));
  const wholeFindings = wholeRules.flatMap(({ code, demand, passed, found }) =>
    passed ? [] : [{ code, table: node.name, message: `${demand}, not ${found}.`, count: 1, samples: [] }],
  );
  return {
    rules: [...rowResults, ...wholeRules.map(({ found: _found, ...result }) => result)],
    findings: [...reports.map(({ finding }) => finding), ...wholeFindings],
    violations: await reportTable(
      engine,
      VIOLATION_COLUMNS,
      reports.map(({ query }) => query),
      "_source NULLS LAST, _file NULLS LAST, _row NULLS LAST, rule, __place",
    ),
  };
}
