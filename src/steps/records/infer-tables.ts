import { quoteName } from "../../core/sql.js";
import type { Table } from "../../core/table.js";
import { countAll, type Engine } from "../../engines/engine.js";
import { type Inference, inferFields, mayBeSurrogate, type TableSample } from "../../matching/infer/infer-fields.js";

const SAMPLE_ROWS = 1000;
/** Longer text tells no more about its kind. */
const SAMPLE_CHARACTERS = 300;

/** The rows with the smallest hashes, which are the same in whatever order the rows come. */
async function sampleOf(engine: Engine, table: Table): Promise<TableSample> {
  const { dialect } = engine;
  const texts = table.columns.map((column) => dialect.asText(quoteName(column.name), column));
  const hash = dialect.fingerprint(table.columns.map(({ name }) => quoteName(name)));
  // Passing over most rows by their hash alone is cheaper than letting them all compete.
  const share = Math.floor(table.rows / (2 * SAMPLE_ROWS));
  const rows = await engine.query<Record<string, string | null>>(
    `SELECT ${texts.map((text, at) => `substr(${text}, 1, ${SAMPLE_CHARACTERS}) AS c${at}`).join(", ")}
     FROM ${table.relation} ${share > 1 ? `WHERE ${hash} % ${share} = 0` : ""} ORDER BY ${hash} LIMIT ${SAMPLE_ROWS}`,
  );
  const columns = table.columns.map(({ name, type }, at) => ({ name, type, values: rows.map((row) => row[`c${at}`]) }));
  const sample = { rows: table.rows, key: table.records?.key ?? [], columns };

  const doubtful = columns.filter((column) => table.rows > rows.length && mayBeSurrogate(column, sample));
  if (doubtful.length === 0) return sample;
  const counts = doubtful.map(({ name }) => [name, `count(${quoteName(name)}) - count(DISTINCT ${quoteName(name)})`]);
  const repeats = await countAll(engine, table.relation, Object.fromEntries(counts));
  return {
    ...sample,
    columns: columns.map((column) =>
      doubtful.includes(column) ? { ...column, repeats: repeats[column.name] } : column,
    ),
  };
}

/** What the tables' columns mean, and which of them are one column under several names. */
export async function inferTables(engine: Engine, tables: readonly Table[], sharedOnly: boolean): Promise<Inference> {
  return inferFields(await Promise.all(tables.map((table) => sampleOf(engine, table))), sharedOnly);
}
