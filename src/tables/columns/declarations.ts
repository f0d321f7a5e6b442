import { OnefoldError } from "../../core/errors.js";
import type { ColumnSpec, TableKeys } from "../../core/pipeline/table-keys.js";
import { type Column, type ColumnType, findColumn, foldName, type Table, uniqueNames } from "../../core/table.js";
import { listed, nearest } from "../../core/words.js";

/** One entry under `columns`. */
export interface Declaration extends ColumnSpec {
  readonly name: string;
  readonly from: string;
}

/** A column of the result: the input that it comes from unless that is absent, and what is declared of it if anything. */
export interface Binding {
  readonly name: string;
  readonly input?: Column;
  readonly declaration?: Declaration;
}

const FORMATTED_TYPES: readonly (ColumnType | undefined)[] = [
  "integer",
  "decimal",
  "float",
  "date",
  "timestamp",
  "timestamptz",
];

export function declarationsOf({ columns = {} }: TableKeys): Declaration[] {
  return Object.entries(columns).map(([name, written]) => {
    const spec = typeof written === "string" ? { type: written } : written;
    return { ...spec, name: name.trim(), from: spec.from ?? name };
  });
}

function refuseMistakes(declarations: readonly Declaration[]): void {
  const fit = uniqueNames(declarations.map(({ name }) => name));
  for (const [position, { name, type, format, scale }] of declarations.entries()) {
    const refuse = (fault: string): never => {
      throw new OnefoldError("usage", `columns.${name}: ${fault}`);
    };
    if (fit[position] !== name)
      refuse("the name is repeated or reserved. Choose another, and name the input with from.");
    if (format !== undefined && !FORMATTED_TYPES.includes(type))
      refuse("format needs a type that is a number, date or timestamp.");
    if (scale !== undefined && type !== "decimal") refuse("scale needs type: decimal.");
  }
}

function missingError(missing: readonly Declaration[], unclaimed: readonly string[], table: Table): OnefoldError {
  const bare = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const described = missing.map(({ from }) => {
    const likely = unclaimed.find((name) => bare(name) === bare(from)) ?? nearest(from, unclaimed);
    return likely ? `${from} (did you mean ${likely}?)` : from;
  });
  const present = table.columns.map(({ name }) => name);
  return new OnefoldError(
    "data",
    `${missing.length > 1 ? "declared columns are" : "a declared column is"} missing: ${described.join(", ")}. ` +
      `The columns are: ${listed(present, 40)}. Under columns, from renames one and optional: true allows its absence.`,
  );
}

/** The result's columns: the input's in their order, then the optional ones that it lacks. */
export function bindColumns(table: Table, declarations: readonly Declaration[]): Binding[] {
  refuseMistakes(declarations);
  const declared = declarations.map((declaration) => ({
    name: declaration.name,
    input: findColumn(table.columns, declaration.from),
    declaration,
  }));
  const claimed = new Set(declared.map(({ input }) => input));
  const unclaimed = table.columns.filter((column) => !claimed.has(column));
  const absent = declared.filter(({ input }) => !input);
  const missing = absent.flatMap(({ declaration }) => (declaration.optional ? [] : [declaration]));
  // An empty array of records says nothing about its columns.
  if (missing.length > 0 && (table.rows > 0 || table.columns.length > 0)) {
    throw missingError(
      missing,
      unclaimed.map(({ name }) => name),
      table,
    );
  }

  // A column whose name a renamed one takes moves aside.
  const free = uniqueNames([...declared, ...unclaimed].map(({ name }) => name)).slice(declared.length);
  const taken = new Set(declared.map(({ name }) => foldName(name)));
  const passing = new Map(
    unclaimed.map((input, at) => [input, taken.has(foldName(input.name)) ? free[at] : input.name]),
  );
  const present = table.columns.flatMap((input): Binding[] => {
    const name = passing.get(input);
    return name === undefined ? declared.filter((binding) => binding.input === input) : [{ name, input }];
  });
  return [...present, ...absent];
}
