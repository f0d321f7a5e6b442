import { carried, quoteName } from "../core/sql.js";
import type { Finding } from "../core/summary.js";
import {
  type Column,
  findColumn,
  foldName,
  ORDER,
  originsOf,
  RECORD_KEY,
  RECORD_SOURCE,
  type Table,
} from "../core/table.js";
import { listed } from "../core/words.js";
import { countAll, type Dialect, type Engine } from "../engines/engine.js";
import { nullColumn } from "./rejects.js";

export interface Layer {
  /** What drift reports call it: a table's name, or a file's. */
  readonly name: string;
  readonly table: Table;
}

export interface Stacked {
  readonly table: Table;
  /** Columns that some layers lack, or hold as another type. The caller says which table they are about. */
  readonly drift: Omit<Finding, "table">[];
}

const RECORD_NAME: readonly Column[] = [RECORD_SOURCE, RECORD_KEY].map((name) => ({ name, type: "text" }));

/** The narrowest of our types that holds every one of these without loss. */
export function commonType(columns: readonly Column[]): Pick<Column, "type" | "scale"> {
  const types = new Set(columns.map(({ type }) => type));
  const among = (...allowed: string[]): boolean => [...types].every((type) => allowed.includes(type));
  if (types.has("decimal") && among("integer", "decimal")) {
    return { type: "decimal", scale: Math.max(...columns.map(({ scale = 0 }) => scale)) };
  }
  if (types.size === 1) return { type: columns[0].type };
  if (among("date", "timestamp")) return { type: "timestamp" };
  return { type: among("date", "timestamp", "timestamptz") ? "timestamptz" : "text" };
}

/** A column's value as the wider type that `commonType` chose. */
export function widen(value: string, from: Column, to: Pick<Column, "type" | "scale">, dialect: Dialect): string {
  if (from.type === to.type && from.scale === to.scale) return value;
  if (to.type === "text") return dialect.asText(value, from);
  const cast = `CAST(${value} AS ${dialect.typeName(to)})`;
  return (to.type === "timestamptz" && dialect.laterInstant?.(cast)) || cast;
}

function byName(lists: readonly (readonly Column[])[]): Column[][] {
  const groups = new Map<string, Column[]>();
  for (const column of lists.flat()) {
    const group = groups.get(foldName(column.name));
    if (group) group.push(column);
    else groups.set(foldName(column.name), [column]);
  }
  return [...groups.values()];
}

function merged(group: readonly Column[]): Column {
  const type = commonType(group);
  const declared = group.every((column) => column.declared && column.type === type.type);
  const decimalComma = group.some((column) => column.decimalComma) || undefined;
  return { name: group[0].name, ...type, declared, decimalComma, origins: originsOf(group) };
}

export function driftOf(
  column: Column,
  layers: readonly { name: string; table: Pick<Table, "columns"> }[],
): Stacked["drift"] {
  const found = layers.map(({ name, table }) => ({ name, type: findColumn(table.columns, column.name)?.type }));
  const lacking = found.flatMap(({ name, type }) => (type ? [] : [name]));
  const typed = found.flatMap(({ name, type }) => (type ? [`${type} in ${name}`] : []));
  const drift: Stacked["drift"] = [];
  if (lacking.length > 0) {
    const message = `${column.name} is missing from ${listed(lacking, 5)}, and is null in those rows.`;
    drift.push({
      code: "drift",
      message,
      count: lacking.length,
      samples: [{ column: column.name, missingFrom: lacking.slice(0, 20) }],
    });
  }
  if (found.some(({ type }) => type && type !== column.type)) {
    const message = `${column.name} is ${listed(typed, 5)}, so it becomes ${column.type}.`;
    drift.push({
      code: "drift",
      message,
      count: typed.length,
      samples: [{ column: column.name, types: typed.slice(0, 20) }],
    });
  }
  return drift;
}

/** The table's undeclared columns that hold only nulls, of those that `isWanted` picks. */
async function nullColumns(engine: Engine, table: Table, isWanted: (column: Column) => boolean): Promise<Column[]> {
  const doubtful = table.columns.filter((column) => !column.declared && isWanted(column));
  if (doubtful.length === 0) return [];
  const counts = doubtful.map(({ name }, at) => [at, `count(${quoteName(name)})`]);
  const values = await countAll(engine, table.relation, Object.fromEntries(counts));
  return doubtful.filter((_, at) => values[at] === 0);
}

/** An undeclared column of nulls has no real type, so it takes the one that the other layers give it. */
async function withRealTypes(engine: Engine, layers: readonly Layer[]): Promise<Layer[]> {
  const groups = byName(layers.map(({ table }) => table.columns));
  const mixed = groups.flatMap(([first, ...rest]) => (rest.some(({ type }) => type !== first.type) ? [first] : []));
  const isMixed = ({ name }: Column): boolean => findColumn(mixed, name) !== undefined;
  const empty = await Promise.all(layers.map(({ table }) => nullColumns(engine, table, isMixed)));
  const filled = layers.flatMap(({ table }, at) => table.columns.filter((column) => !empty[at].includes(column)));
  const retyped = ({ name, origins }: Column): Column => ({
    ...(findColumn([...filled, ...mixed], name) as Column),
    name,
    origins,
  });
  return layers.map(({ name, table }, at) => {
    if (empty[at].length === 0) return { name, table };
    const columns = table.columns.map((column) => (empty[at].includes(column) ? retyped(column) : column));
    const list = columns.map((column) =>
      table.columns.includes(column) ? quoteName(column.name) : nullColumn(column, engine.dialect),
    );
    const relation = `(SELECT ${list.join(", ")}, ${carried(table)} FROM ${table.relation})`;
    return { name, table: { ...table, columns, relation } };
  });
}

/** Stacks tables by column name, in order. No row is copied. */
export async function stackTables(engine: Engine, given: readonly Layer[]): Promise<Stacked> {
  if (given.length === 1) return { table: { ...given[0].table, keepWhole: false }, drift: [] };
  const { dialect } = engine;
  const layers = await withRealTypes(engine, given);
  const tables = layers.map(({ table }) => table);
  const columns = byName(tables.map((table) => table.columns)).map(merged);
  const lineage = byName(tables.map((table) => table.lineage))
    .map(([column]) => column)
    .filter(({ name }) => !findColumn(columns, name));
  const keyed = tables.flatMap(({ records }) => records ?? []);
  const spans = await Promise.all(tables.map(({ relation }) => countAll(engine, relation, { last: `max(${ORDER})` })));

  let offset = 0;
  const selects = tables.map((table, position) => {
    const present = [...table.columns, ...table.lineage, ...(table.records ? RECORD_NAME : [])];
    const list = [...columns, ...lineage, ...(keyed.length > 0 ? RECORD_NAME : [])].map((column) => {
      const own = findColumn(present, column.name);
      return own
        ? `${widen(quoteName(own.name), own, column, dialect)} AS ${quoteName(column.name)}`
        : nullColumn(column, dialect);
    });
    const select = `SELECT ${list.join(", ")}, ${ORDER} + ${offset} AS ${ORDER} FROM ${table.relation}`;
    offset += spans[position].last + 1;
    return select;
  });

  const sameKey = keyed.every(({ key }) => foldName(key.join()) === foldName(keyed[0].key.join()));
  const table: Table = {
    relation: `(${selects.join(" UNION ALL ")})`,
    rows: tables.reduce((sum, { rows }) => sum + rows, 0),
    columns,
    lineage,
    sorted: tables.every(({ sorted }) => sorted),
    records: keyed[0] && {
      sources: [...new Set(keyed.flatMap(({ sources }) => sources))],
      key: sameKey ? keyed[0].key : [],
    },
  };
  return { table, drift: columns.flatMap((column) => driftOf(column, layers)) };
}
