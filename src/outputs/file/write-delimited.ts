import { inOrder, quoteName } from "../../core/sql.js";
import type { Column } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { copyText } from "./copy-text.js";
import { countFormulas, isFormula } from "./formulas.js";
import type { FileWriter } from "./writer.js";

/** For each column that has any: how many of its cells are formulas, and whether its name is one. */
async function formulasIn(
  local: LocalEngine,
  relation: string,
  columns: readonly Column[],
): Promise<Record<"cells" | "headers", Map<Column, number>>> {
  const count = async (
    some: readonly Column[],
    from: string,
    text: (name: string) => string,
  ): Promise<Map<Column, number>> => {
    const counts = await countFormulas(
      local,
      from,
      some.map(({ name }) => text(name)),
    );
    return new Map(some.flatMap((column, at) => (counts[at] > 0 ? [[column, counts[at]]] : [])));
  };
  return {
    cells: await count(
      columns.filter(({ type }) => type === "text"),
      relation,
      quoteName,
    ),
    headers: await count(
      columns.filter(({ name }) => /^\W/.test(name)),
      "(SELECT 1)",
      local.dialect.literal,
    ),
  };
}

export function delimitedWriter(delimiter: string): FileWriter {
  return async (job, path, { local }) => {
    const { table, spec } = job;
    const { dialect } = local;
    const { cells, headers } = await formulasIn(
      local,
      table.relation,
      spec.escapeFormulas === false ? [] : table.columns,
    );

    const cell = (column: Column): string => {
      const name = quoteName(column.name);
      if (cells.has(column)) return `CASE WHEN ${isFormula(name, dialect)} THEN '''' || ${name} ELSE ${name} END`;
      return column.type === "decimal" || column.type.startsWith("timestamp") ? dialect.asText(name, column) : name;
    };
    // Alone in its row, a null would leave an empty line, which readers skip.
    const field = (column: Column): string =>
      table.columns.length === 1 ? `coalesce(CAST(${cell(column)} AS VARCHAR), '')` : cell(column);
    const header = (column: Column): string => quoteName(headers.has(column) ? `'${column.name}` : column.name);
    const list = table.columns.map((column) => `${field(column)} AS ${header(column)}`).join(", ");
    const options = `HEADER true, DELIMITER ${dialect.literal(delimiter)}`;
    const rows = await copyText(local, job, inOrder(table, list), path, options);
    const escapedFormulas = [...cells.values(), ...headers.values()].reduce((sum, count) => sum + count, 0);
    return escapedFormulas > 0 ? { rows, escapedFormulas } : { rows };
  };
}
