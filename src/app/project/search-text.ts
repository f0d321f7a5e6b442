import { quoteName } from "../../core/sql.js";
import { duckdbDialect } from "../../engines/duckdb/dialect.js";
import { type KeptResolution, POSITION } from "../../store/resolve-files.js";

/** SQL that takes case and accents out of text. Both a record and what is sought go through it. */
export function foldedText(text: string): string {
  return `strip_accents(lower(${text}))`;
}

/** A relation of each record's `position`, `entity_id` and `text`: its name and values, with a space around each. */
export function searchableRecords({ columns, fields }: KeptResolution, members: string, records: string): string {
  const values = columns.flatMap((column) => {
    const text = duckdbDialect.asText(`r.${quoteName(column.name)}`, column);
    const isPhone = fields.some((field) => field.column === column.name && field.kind === "phone");
    return isPhone ? [text, duckdbDialect.replaceAll(text, "[ ()./-]+", "")] : [text];
  });
  const text = foldedText(`concat_ws(' ', '', m.source || ':' || m.key, m.key, ${values.join(", ")}, '')`);
  return `(SELECT m.${POSITION} AS position, m.entity_id, ${text} AS text FROM ${members} AS m JOIN ${records} AS r USING (${POSITION}))`;
}
