import { countWhere, inOrder, quoteName } from "../../core/sql.js";
import type { Column } from "../../core/table.js";
import { countAll } from "../../engines/engine.js";
import { copyText } from "./copy-text.js";
import { isFormula } from "./formulas.js";
import type { FileWriter } from "./writer.js";

export function delimitedWriter(delimiter: string): FileWriter {
  return async (job, path, { local }) => {
    const { table, spec } = job;
    const { dialect } = local;
    const texts = spec.escapeFormulas === false ? [] : table.columns.filter(({ type }) => type === "text");
    // Headers come from the data too.
    const headers = spec.escapeFormulas === false ? [] : table.columns.filter(({ name }) => /^[=+\-@]/.test(name));
    const tests = [
      ...texts.map(({ name }) => [`cell ${name}`, countWhere(isFormula(quoteName(name), dialect))]),
      ...headers.map(({ name }) => [
        `header ${name}`,
        `CAST(${isFormula(dialect.literal(name), dialect)} AS INTEGER) + 0 * count(*)`,
      ]),
    ];
    const formulas = tests.length > 0 ? await countAll(local, table.relation, Object.fromEntries(tests)) : {};

    const cell = (column: Column): string => {
      const name = quoteName(column.name);
      if (formulas[`cell ${column.name}`])
        return `CASE WHEN ${isFormula(name, dialect)} THEN '''' || ${name} ELSE ${name} END`;
      return column.type.startsWith("timestamp") ? dialect.asText(name, column) : name;
    };
    const header = ({ name }: Column): string => quoteName(formulas[`header ${name}`] ? `'${name}` : name);
    const list = table.columns.map((column) => `${cell(column)} AS ${header(column)}`).join(", ");
    const rows = await copyText(
      local,
      job,
      inOrder(table, list),
      path,
      `HEADER true, DELIMITER ${dialect.literal(delimiter)}`,
    );
    const escapedFormulas = Object.values(formulas).reduce((sum, count) => sum + count, 0);
    return escapedFormulas > 0 ? { rows, escapedFormulas } : { rows };
  };
}
