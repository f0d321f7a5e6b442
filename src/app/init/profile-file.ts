import type { SourceNode } from "../../core/graph.js";
import type { SourceSpec } from "../../core/pipeline/source-schema.js";
import { quoteName } from "../../core/sql.js";
import type { Table } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { countAll } from "../../engines/engine.js";
import { NoHeaderError } from "../../sources/file/delimited/layout.js";
import { EncodingError } from "../../sources/file/encoding-error.js";
import { readFiles } from "../../sources/file/read-files.js";
import type { RawTable } from "../../sources/source.js";
import type { RunContext } from "../../tables/context.js";
import { areCodes, isIdName } from "./guess-type.js";
import type { ColumnProfile, FileProfile } from "./profile.js";
import { profileColumns, sampleColumns } from "./profile-columns.js";

/** A file's profile, with what finding joins and entities needs of it. */
export interface Profiled {
  readonly profile: FileProfile;
  readonly table: Table;
  readonly samples: readonly string[][];
}

type Settings = Pick<FileProfile, "encoding" | "decodedLine" | "headerRow">;

/** Proving a column unique is the slowest part of a large file's profile. */
const MOST_KEYS_TRIED = 2;

/** Reads the file, with the settings that its errors propose. The pipeline file then shows them for the user to check. */
async function readFile(
  node: SourceNode,
  context: RunContext,
  settings: Settings,
): Promise<{ raw: RawTable; settings: Settings }> {
  const spec: SourceSpec = { ...node.spec, encoding: settings.encoding, headerRow: settings.headerRow };
  try {
    return { raw: await readFiles({ ...node, spec }, context), settings };
  } catch (error) {
    if (error instanceof NoHeaderError) return readFile(node, context, { ...settings, headerRow: 0 });
    if (!(error instanceof EncodingError && error.likely) || settings.encoding) throw error;
    return readFile(node, context, { ...settings, encoding: error.likely.encoding, decodedLine: error.likely.line });
  }
}

async function candidateKeys(
  local: LocalEngine,
  table: Table,
  columns: readonly ColumnProfile[],
  samples: readonly string[][],
): Promise<string[]> {
  const mayBeKey = ({ type, empty, distinct, estimated, placeholders }: ColumnProfile, at: number): boolean =>
    (type === "text" || type === "integer") &&
    empty + placeholders.length === 0 &&
    (estimated
      ? distinct > table.rows / 2 && new Set(samples[at]).size === samples[at].length
      : distinct === table.rows);
  const likely = columns.filter(mayBeKey).sort((a, b) => Number(isIdName(b.name)) - Number(isIdName(a.name)));
  const names = likely.map(({ name }) => name);
  if (table.rows === 0 || !likely[0]?.estimated) return table.rows > 0 ? names : [];
  const tried = names.slice(0, isIdName(names[0]) ? 1 : MOST_KEYS_TRIED);
  const counts = await countAll(
    local,
    table.relation,
    Object.fromEntries(tried.map((name) => [name, `count(DISTINCT ${quoteName(name)})`])),
  );
  return tried.filter((name) => counts[name] === table.rows);
}

async function rejectsOf(local: LocalEngine, { rejects }: RawTable): Promise<FileProfile["rejects"]> {
  const some = rejects.find(({ rows }) => rows > 0);
  if (!some) return undefined;
  const [{ reason }] = await local.query<{ reason: string }>(
    `SELECT reason FROM ${some.relation} ORDER BY _row LIMIT 1`,
  );
  return { count: rejects.reduce((sum, { rows }) => sum + rows, 0), reason };
}

export async function profileFile(node: SourceNode, context: RunContext): Promise<Profiled> {
  const { local } = context;
  const warnings = new Set<string>();
  const listening: RunContext = { ...context, warn: ({ message }) => void warnings.add(message) };
  const { encoding, delimiter, headerRow, sheet, records } = node.spec;
  const { raw, settings } = await readFile(node, listening, { encoding, headerRow });
  const { table } = raw;
  const samples = await sampleColumns(local, table);
  const profiles = await profileColumns(local, table, samples);
  const keys = await candidateKeys(local, table, profiles, samples);
  const profile: FileProfile = {
    name: node.name,
    file: String(node.spec.file),
    ...settings,
    delimiter,
    sheet,
    records,
    rows: table.rows,
    rejects: await rejectsOf(local, raw),
    columns: profiles.map((column) =>
      keys.includes(column.name) ? { ...column, distinct: table.rows, estimated: false } : column,
    ),
    candidateKeys: keys,
    key: keys.find(isIdName) ?? keys.find((name) => name === profiles[0].name && areCodes(samples[0])),
    warnings: [...warnings],
  };
  return { profile, table, samples };
}
