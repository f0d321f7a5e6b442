import { quoteName } from "../../../core/sql.js";
import { LINEAGE, ORDER, uniqueNames } from "../../../core/table.js";
import { pathLiteral } from "../../../engines/duckdb/parquet.js";
import type { FileRows, FormatReader } from "../format.js";
import { readText } from "../read-text.js";

export const readDelimited: FormatReader = async (files, node, { local }) => {
  const { literal } = local.dialect;
  const parts: FileRows[] = [];
  for (const file of files) {
    const delimiter = node.spec.delimiter ?? (/\.tsv$/i.test(file.name) ? "\t" : ",");
    const head: string = (await readText(file).next()).value ?? "";
    const names = uniqueNames(head.split(/\r?\n/, 1)[0].replaceAll('"', "").split(delimiter));
    const stored = await local.store(
      `SELECT ${names.map((name, at) => `nullif(trim(c${at}), '') AS ${quoteName(name)}`).join(", ")}
       FROM read_csv(${pathLiteral(file.path)}, auto_detect = false, header = true, hive_partitioning = false,
         delim = ${literal(delimiter)}, quote = '"', escape = '"', columns = {${names.map((_, at) => `c${at}: 'VARCHAR'`).join(", ")}})`,
    );
    const lineage = `${literal(node.name)} AS _source, ${literal(file.name)} AS _file, rowid + 1 AS _row, rowid AS ${ORDER}`;
    const columns = names.map((name) => ({ name, type: "text" as const }));
    const table = { ...stored, relation: `(SELECT *, ${lineage} FROM ${stored.relation})`, columns, lineage: LINEAGE };
    parts.push({ files: [file.name], table, read: stored.rows, rejects: [] });
  }
  return parts;
};
