import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { OnefoldError } from "../../core/errors.js";
import type { SourceNode } from "../../core/graph.js";
import { packageFile } from "../../core/package-file.js";
import { escapeTemplate } from "../../core/pipeline/interpolate.js";
import type { Pipeline } from "../../core/pipeline/schema.js";
import { planOf } from "../../core/plan.js";
import { Catalog } from "../../runner/catalog.js";
import { type ContextOptions, withContext } from "../../runner/context.js";
import { Ledger } from "../../runner/ledger.js";
import type { RunContext } from "../../tables/context.js";
import { findEntities } from "./find-entities.js";
import { findJoins } from "./find-joins.js";
import { pipelineText } from "./pipeline-text.js";
import type { JoinProposal, Profile } from "./profile.js";
import { type Profiled, profileFile } from "./profile-file.js";

export interface InitOptions extends ContextOptions {
  /** The pipeline file to write. */
  readonly output: string;
}

async function profileSources(context: RunContext): Promise<Profile> {
  const files: Profiled[] = [];
  for (const node of context.plan.nodes) files.push(await profileFile(node as SourceNode, context));
  const [joins, entities] = await Promise.all([findJoins(context.local, files), findEntities(context.local, files)]);
  const areResolved = ({ left, right }: JoinProposal): boolean =>
    entities.some(({ sources }) => [left, right].every((side) => sources.some(({ name }) => name === side)));
  // Two lists of the same people are resolved, and not joined. One list that others refer to is a directory.
  const lookUps = joins.filter((join) => !areResolved(join));
  return {
    files: files.map(({ profile }) => profile),
    joins: lookUps,
    entities: entities.filter(({ sources }) => sources.length > 1 || lookUps.length === 0),
  };
}

const pathFrom = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, "/");

/** A relative path where the package is installed in the project, so that it holds on every machine. */
function schemaAddress(folder: string): string {
  const schema = packageFile("dist/pipeline.schema.json");
  const path = pathFrom(folder, schema);
  return path.startsWith("..") || isAbsolute(path) ? pathToFileURL(schema).href : `./${path}`;
}

/** A folder that is not there yet, so that the first run replaces nothing. */
function freeFolder(folder: string): string {
  let name = "out";
  for (let copy = 2; existsSync(resolve(folder, name)); copy++) name = `out-${copy}`;
  return name;
}

/** Profiles sources of one file or glob each, with paths from the working directory, and writes a pipeline for them. */
export async function init(files: Pipeline["sources"], options: InitOptions): Promise<Profile> {
  const { output } = options;
  if (existsSync(output))
    throw new OnefoldError("usage", `${output} already exists. Move it, or name another file with -o.`);
  const folder = dirname(resolve(output));
  const sources = Object.entries(files).map(([name, source]) => {
    const file = String(source.file);
    return [name, { ...source, file: isAbsolute(file) ? file : pathFrom(folder, file) }];
  });
  const plan = planOf({ folder: escapeTemplate(folder), sources: Object.fromEntries(sources) });
  const profile = await withContext(
    { plan, options, catalog: new Catalog(), ledger: new Ledger(plan), checking: false },
    profileSources,
  );

  const name = basename(output).replace(/\.\w+$/, "");
  const surroundings = {
    name: (name === "onefold" ? basename(folder) : name).slice(0, 100) || name,
    schema: schemaAddress(folder),
    outputFolder: freeFolder(folder),
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(output, pipelineText(profile, surroundings), { flag: "wx" });
  return profile;
}
