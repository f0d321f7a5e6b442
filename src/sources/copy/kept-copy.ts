import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, link, readFile, writeFile } from "node:fs/promises";
import type { SourceNode } from "../../core/graph.js";
import type { Plan } from "../../core/plan.js";
import { carried, inOrder, nameList } from "../../core/sql.js";
import type { Table } from "../../core/table.js";
import { parquetRelation, QUICK_PARQUET, writeParquet } from "../../engines/duckdb/parquet.js";
import { nodeFilePath } from "../../store/run-folder.js";
import type { RunContext } from "../../tables/context.js";

const ROWS_FILE = "copy.parquet";
const FACTS_FILE = "copy.json";

/** Settings that apply after the copy is made, and the two that are data. */
const OUTSIDE_DEFINITION =
  "where add select drop duplicates maxRejects contract allowShrink onUnreachable text rows".split(" ");

/** Narrower than the names that messages hide: a new `keyword` or `author` asks for other rows. */
const CREDENTIAL = /token|secret|passw|signature|credential|cookie|api.?key|^(key|auth|authorization)$/i;

interface CopyFacts extends Pick<Table, "rows" | "columns" | "lineage"> {
  readonly definition: string;
  readonly takenAt: string;
  /** The business day of the run that took it. */
  readonly date?: string;
  /** The greatest cursor value in it, as the source spelt it. */
  readonly watermark?: string;
}

/** A source's rows as they came, before `columns` applies, from the last run that committed. */
export interface KeptCopy extends CopyFacts {
  readonly table: Table;
}

function withoutSecrets(named: Readonly<Record<string, unknown>> = {}): unknown[] {
  return Object.entries(named).filter(([name]) => !CREDENTIAL.test(name));
}

function publicUrl(url: string): string {
  return url
    .replace(/^([^/]*\/\/[^:/]*):[^/]*@/, "$1@")
    .replace(/(?<=[?&])([^=&]+)=[^&]*/g, (pair, name) => (CREDENTIAL.test(name) ? name : pair));
}

/** A hash of the settings that decide which rows a copy holds. A new password or token leaves it as it was. */
function definitionOf({ spec }: SourceNode, { timezone }: Plan): string {
  const { postgres, http, incremental, ...others } = spec;
  const settings = [
    postgres && { ...postgres, url: publicUrl(postgres.url) },
    http && {
      ...http,
      url: publicUrl(http.url),
      auth: [http.auth?.basic?.username, http.auth?.oauth2?.clientId, http.auth?.oauth2?.scope],
      timeout: undefined,
      retries: undefined,
      headers: withoutSecrets(http.headers),
      params: withoutSecrets(http.params),
    },
    incremental && { ...incremental, lookback: undefined },
    Object.entries(others).filter(([key]) => !OUTSIDE_DEFINITION.includes(key)),
    timezone,
  ];
  return createHash("sha256").update(JSON.stringify(settings)).digest("hex");
}

/** The source's copy, unless it has none, its definition has changed since, or the run starts over. */
export async function findCopy(node: SourceNode, { state, plan, flags }: RunContext): Promise<KeptCopy | undefined> {
  if (!state?.previous || flags.fullRefresh) return undefined;
  const [factsPath, rowsPath] = [FACTS_FILE, ROWS_FILE].map((file) =>
    nodeFilePath(state.previous?.folder as string, node.name, file),
  );
  if (!existsSync(factsPath) || !existsSync(rowsPath)) return undefined;
  const facts: CopyFacts = JSON.parse(await readFile(factsPath, "utf8"));
  if (facts.definition !== definitionOf(node, plan)) return undefined;
  const { rows, columns, lineage } = facts;
  return { ...facts, table: { relation: parquetRelation(rowsPath), rows, columns, lineage, sorted: true } };
}

/** Writes the copy into this run's folder, so that it and its watermark become current only with the commit. */
export async function keepCopy(
  table: Table,
  watermark: string | undefined,
  node: SourceNode,
  context: RunContext,
): Promise<void> {
  const { state, plan, local } = context;
  if (!state) return;
  const { rows, columns, lineage } = table;
  const list = [nameList(columns), carried(table)].filter(Boolean).join(", ");
  await writeParquet(local, inOrder(table, list), nodeFilePath(state.folder, node.name, ROWS_FILE), QUICK_PARQUET);
  const takenAt = new Date().toISOString();
  const facts: CopyFacts = {
    definition: definitionOf(node, plan),
    takenAt,
    date: plan.date,
    watermark,
    rows,
    columns,
    lineage,
  };
  await writeFile(nodeFilePath(state.folder, node.name, FACTS_FILE), JSON.stringify(facts));
}

/** Gives this run the copy that `findCopy` found, unchanged, as older runs' folders are pruned. */
export async function carryCopy(node: SourceNode, { state }: RunContext): Promise<void> {
  if (!state?.previous) return;
  for (const file of [ROWS_FILE, FACTS_FILE]) {
    const [from, to] = [state.previous.folder, state.folder].map((folder) => nodeFilePath(folder, node.name, file));
    await link(from, to).catch(() => copyFile(from, to));
  }
}
