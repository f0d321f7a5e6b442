import { quoteName } from "../../../core/sql.js";
import { type Column, findColumn, ORDER, RECORD_KEY, RECORD_SOURCE, type Table } from "../../../core/table.js";
import { type RecordBatch, usedColumns } from "../../../matching/index.js";
import { readRecords } from "../../duckdb/matcher/read-records.js";
import { countAll } from "../../engine.js";
import type { Ballot, MatcherJob } from "../../matcher.js";
import type { Names } from "../../records/names.js";
import type { SparkEngine } from "../engine.js";
import { INPUT } from "../executor/protocol.js";

/** A job's records, stored with only what matching reads. */
export interface Records {
  /** Has the used columns as text, and the records' names. */
  readonly table: Table;
  /** SQL for a hash of a record's name and values. */
  readonly hash: string;
  /** A relation of each record's `ORDER`, `__source` and `__cells`, as the executors take them. */
  readonly lines: string;
  /** The same, with each record's votes. */
  readonly voters: string;
}

export async function storeRecords(engine: SparkEngine, job: MatcherJob, ballots: readonly Ballot[]): Promise<Records> {
  const { asText, literal } = engine.dialect;
  const { values, names } = job;
  const columns = usedColumns(job.settings).map((name) => findColumn(values.columns, name) as Column);
  const texts = columns.map((column) => `${asText(quoteName(column.name), column)} AS ${quoteName(column.name)}`);
  const votes = ballots.flatMap(({ column, normalized }) =>
    normalized
      ? [
          `CASE WHEN ${normalized} IS NULL THEN -1 ELSE hash(${normalized}) & 2147483647 END`,
          `hash(${quoteName(column.name)})`,
        ]
      : [],
  );
  const own = [ORDER, ...texts, ...votes.map((vote, at) => `CAST(${vote} AS STRING) AS __vote_${at}`)].join(", ");
  const naming = `${RECORD_SOURCE}, ${RECORD_KEY}`;
  const stored = await engine.store(
    names.relation === values.relation
      ? `SELECT ${own}, ${naming} FROM ${values.relation}`
      : `SELECT * FROM (SELECT ${own} FROM ${values.relation}) JOIN (SELECT ${ORDER}, ${naming} FROM ${names.relation}) USING (${ORDER})`,
  );

  const cells = [RECORD_KEY, ...columns.map(({ name }) => quoteName(name))];
  const source = `CASE ${RECORD_SOURCE} ${job.sources.map(({ name }, at) => `WHEN ${literal(name)} THEN ${at}`).join(" ")} END`;
  const linesOf = (list: readonly string[]): string =>
    `(SELECT ${ORDER}, ${source} AS __source, to_json(array(${list.join(", ")})) AS __cells FROM ${stored.relation})`;
  const text = columns.map(({ name }): Column => ({ name, type: "text" }));
  return {
    table: { ...stored, columns: text, lineage: [], records: { sources: [], key: [] } },
    hash: `xxhash64(${RECORD_SOURCE}, ${cells.join(", ")})`,
    lines: linesOf(cells),
    voters: linesOf([...cells, ...votes.map((_, at) => `__vote_${at}`)]),
  };
}

/** The select list of a record's line. */
export function recordLine(group: string): string {
  return `${group} AS __group, ${INPUT.record} AS __kind, ${ORDER} AS __first, __source AS __second, __cells`;
}

/** Stacks queries for lines, and brings each group's together in order. */
export function grouped(...queries: readonly string[]): string {
  return `SELECT * FROM (${queries.join(" UNION ALL ")}) DISTRIBUTE BY __group SORT BY __group, __kind, __first`;
}

/** Brings the few records that meet a condition to the client. */
export async function fetchRecords(
  engine: SparkEngine,
  job: MatcherJob,
  { table }: Records,
  condition: string,
): Promise<{ batch: RecordBatch; names: Names }> {
  const few = await engine.toLocal({
    ...table,
    rows: 0,
    relation: `(SELECT * FROM ${table.relation} WHERE ${condition})`,
  });
  const values = { ...few, ...(await countAll(engine.local, few.relation, { rows: "count(*)" })) };
  return readRecords(engine.local, { ...job, values, names: values });
}
