import { OnefoldError } from "./errors.js";
import type { Pipeline } from "./pipeline/schema.js";
import { SOURCE_KINDS, type SourceKind, type SourceSpec } from "./pipeline/source-schema.js";
import { STEP_KINDS, type StepKind, type StepSpec } from "./pipeline/step-schema.js";
import { type TableKeys, toList } from "./pipeline/table-keys.js";
import { tableReferences } from "./sql-scan.js";
import { suggest } from "./words.js";

interface NodeBase {
  readonly name: string;
  /** The tables that this one reads, such as `crm` or `customers.members`. */
  readonly inputs: readonly string[];
}

export interface SourceNode extends NodeBase {
  readonly role: "source";
  readonly kind: SourceKind;
  readonly spec: SourceSpec;
}

export interface StepNode extends NodeBase {
  readonly role: "step";
  readonly kind: StepKind;
  readonly spec: StepSpec;
}

export type PlanNode = SourceNode | StepNode;

const PARTS: Partial<Record<StepKind | SourceKind, readonly string[]>> = {
  join: ["unmatched", "unmatchedRight"],
  resolve: ["members", "records", "review", "provenance", "changes", "history"],
};

/** The node that makes a table: `customers` for `customers.members`. */
export function nodeNameOf(table: string): string {
  return table.split(".")[0];
}

export function kindOf<Kind extends string>(spec: Partial<Record<Kind, unknown>>, kinds: readonly Kind[]): Kind {
  return kinds.find((kind) => spec[kind] !== undefined) as Kind;
}

export function tableNamesOf({ name, kind }: Pick<PlanNode, "name" | "kind">): string[] {
  return [name, ...[...(PARTS[kind] ?? []), "rejects", "violations"].map((part) => `${name}.${part}`)];
}

/** The end of a message about an unknown table. */
export function suggestTable(table: string, known: readonly string[]): string {
  const siblings = known.filter((name) => name.startsWith(`${nodeNameOf(table)}.`));
  return suggest(table, siblings.length > 0 ? siblings : known.filter((name) => !name.includes(".")), "tables");
}

export function requireTableName(table: string, known: readonly string[], place: string): string {
  if (known.includes(table)) return table;
  throw new OnefoldError("usage", `${place} names ${table}, which is no table. ${suggestTable(table, known)}`);
}

/** The tables that a step's own rows are made from. */
function namedInputs({ from, union, join, unnest, resolve, match }: StepSpec): string[] {
  const pair = join ?? match;
  return pair ? [pair.left, pair.right] : toList(from ?? union ?? unnest?.from ?? resolve?.from);
}

/** All of the user's SQL in a source or step. */
export function sqlOf(spec: TableKeys & { sql?: string }): string[] {
  const maps = [spec.add, spec.select, spec.contract?.checks];
  return [...toList(spec.sql), ...toList(spec.where), ...maps.flatMap((map) => Object.values(map ?? {}).map(String))];
}

function inputsOf(node: PlanNode, known: readonly string[]): string[] {
  const named = node.role === "step" ? namedInputs(node.spec) : [];
  const referenced = Object.values(node.spec.contract?.references ?? {}).map(({ table }) => table);
  const queried = sqlOf(node.spec)
    .flatMap(tableReferences)
    .flatMap((reference) => known.filter((name) => name.toLowerCase() === reference.name));
  const inputs = [...named, ...referenced.filter((table) => table !== node.name), ...queried];
  return [...new Set(inputs)].map((table) => requireTableName(table, known, `${node.role}s.${node.name}`));
}

function refuseSharedNames(nodes: readonly PlanNode[]): void {
  const seen = new Map<string, string>();
  for (const { name } of nodes) {
    const earlier = seen.get(name.toLowerCase());
    if (earlier) throw new OnefoldError("usage", `${earlier} and ${name} name two tables alike. Rename one of them.`);
    seen.set(name.toLowerCase(), name);
  }
}

function inputsFirst(nodes: readonly PlanNode[]): PlanNode[] {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const ordered = new Set<PlanNode>();
  const visit = (node: PlanNode, trail: readonly string[]): void => {
    if (ordered.has(node)) return;
    if (trail.includes(node.name)) {
      const circle = [...trail.slice(trail.indexOf(node.name)), node.name];
      throw new OnefoldError("usage", `A table cannot be built from itself: ${circle.join(" reads ")}.`);
    }
    for (const input of node.inputs) visit(byName.get(nodeNameOf(input)) as PlanNode, [...trail, node.name]);
    ordered.add(node);
  };
  for (const node of nodes) visit(node, []);
  return [...ordered];
}

/** The pipeline's sources and steps, each after the tables that it reads. */
export function graphOf({ sources, steps = {} }: Pipeline): PlanNode[] {
  const nodes = [
    ...Object.entries(sources).map(
      ([name, spec]): PlanNode => ({ role: "source", name, spec, kind: kindOf(spec, SOURCE_KINDS), inputs: [] }),
    ),
    ...Object.entries(steps).map(
      ([name, spec]): PlanNode => ({ role: "step", name, spec, kind: kindOf(spec, STEP_KINDS), inputs: [] }),
    ),
  ];
  refuseSharedNames(nodes);
  const known = nodes.flatMap(tableNamesOf);
  return inputsFirst(nodes.map((node) => ({ ...node, inputs: inputsOf(node, known) })));
}
