import { inOrder, quoteName } from "../../core/sql.js";
import { ORDER, type Table } from "../../core/table.js";
import { jsonText } from "../../engines/duckdb/dialect.js";
import { countAll, type Dialect } from "../../engines/engine.js";
import { BARE_LINES, copyText } from "./copy-text.js";
import type { FileWriter } from "./writer.js";

/** Each row's object is put together as text, because DuckDB's JSON writer rounds long numbers. */
function jsonObject({ columns }: Table, dialect: Dialect): string {
  const members = columns.map((column, position) => {
    const label = dialect.literal(`${position === 0 ? "{" : ","}${JSON.stringify(column.name)}:`);
    return `${label}, coalesce(${jsonText(quoteName(column.name), column)}, 'null')`;
  });
  return `concat(${members.join(", ")}, '}')`;
}

export const writeJsonLines: FileWriter = async (job, path, { local }) => ({
  rows: await copyText(local, job, inOrder(job.table, jsonObject(job.table, local.dialect)), path, BARE_LINES),
});

export const writeJson: FileWriter = async (job, path, { local }) => {
  const { table } = job;
  if (table.rows === 0) {
    await copyText(local, job, "SELECT '[]'", path, BARE_LINES);
    return { rows: 0 };
  }
  const { first, last } = await countAll(local, table.relation, { first: `min(${ORDER})`, last: `max(${ORDER})` });
  const before = `CASE WHEN ${ORDER} = ${first} THEN '[' ELSE ' ' END`;
  const after = `CASE WHEN ${ORDER} = ${last} THEN ']' ELSE ',' END`;
  const line = `concat(${before}, ${jsonObject(table, local.dialect)}, ${after})`;
  return { rows: await copyText(local, job, inOrder(table, line), path, BARE_LINES) };
};
