import { constants, copyFile, writeFile } from "node:fs/promises";
import { packageFile } from "../../../core/package-file.js";
import type { SparkEngine } from "../engine.js";
import type { Brief, PhaseName } from "../executor/protocol.js";

/** A query that sends `input`, five columns as `INPUT` describes, through a phase. Each line back is the array `n`. */
export type Transform = (phase: PhaseName, input: string, type?: "DOUBLE" | "BIGINT") => string;

const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

const installed = new WeakMap<SparkEngine, Promise<string>>();

/** Puts the program where the executors can read it, with a copy of Node unless they have their own. */
async function install({ staging, options }: SparkEngine): Promise<string> {
  const [node, script] = [options.node ?? staging.newPath(), `${staging.newPath()}.cjs`];
  await copyFile(packageFile("dist/executor.cjs"), script);
  if (!options.node) await copyFile(process.execPath, node, constants.COPYFILE_FICLONE);
  return `${shellWord(node)} ${shellWord(script)}`;
}

export async function transformWith(engine: SparkEngine, brief: Brief): Promise<Transform> {
  if (!installed.has(engine)) installed.set(engine, install(engine));
  const program = await installed.get(engine);
  const path = engine.staging.newPath();
  await writeFile(path, JSON.stringify(brief));
  const format = "ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'";
  return (phase, input, type = "DOUBLE") => {
    // Unless the rest of the input is read, Spark reports a broken pipe in place of what the program said.
    const command = `${program} ${phase} ${shellWord(path)} || { status=$?; cat >/dev/null; exit $status; }`;
    return `SELECT CAST(split(line, ',') AS ARRAY<${type}>) AS n FROM (
      SELECT TRANSFORM(*) ${format} USING ${engine.dialect.literal(command)} AS (line STRING) ${format} FROM (${input}))`;
  };
}

/** A select list that gives the numbers of a line these names and types. */
export function numbered(columns: Readonly<Record<string, string>>): string {
  return Object.entries(columns)
    .map(([name, type], at) => `CAST(get(n, ${at}) AS ${type}) AS ${name}`)
    .join(", ");
}
