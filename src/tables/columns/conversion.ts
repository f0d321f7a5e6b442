import { quoteName } from "../../core/sql.js";
import type { Column, ColumnType } from "../../core/table.js";
import type { Dialect } from "../../engines/engine.js";
import { widen } from "../stack.js";
import type { Binding, Declaration } from "./declarations.js";
import type { TextReader, TextReaderMaker } from "./reading.js";

/** How one column of the result is made. */
export interface Conversion {
  readonly column: Column;
  /** SQL over the input: the column's value, or with `reader` the text that it is read from. */
  readonly sql: string;
  readonly reader?: TextReader;
}

const TRUE = "true|t|yes|y|on|1|1\\.0+|wahr|vrai|verdadero|verdadeiro|vero|waar|ja|oui|si|sí|sì|sim";
const FALSE = "false|f|no|n|off|0|0\\.0+|falsch|faux|falso|onwaar|nein|nee|non|não";

const readBooleans: TextReaderMaker = (_declaration, _input, { matches }) => ({
  settle: () => ({
    steps: [
      (text) =>
        `CASE WHEN ${matches(`lower(${text})`, `^(${TRUE})$`)} THEN true WHEN ${matches(`lower(${text})`, `^(${FALSE})$`)} THEN false END`,
    ],
    expected: "true or false, yes or no, or 1 or 0",
  }),
});

const readJson: TextReaderMaker = (_declaration, _input, { parseJson }) => ({
  settle: () => ({ steps: [parseJson], expected: "JSON" }),
});

const numbers = async (): Promise<TextReaderMaker> => (await import("./read-numbers.js")).readNumbers;
const dates = async (): Promise<TextReaderMaker> => (await import("./read-dates.js")).readDates;

const TEXT_READERS: Record<Exclude<ColumnType, "text">, () => Promise<TextReaderMaker>> = {
  integer: numbers,
  decimal: numbers,
  float: numbers,
  date: dates,
  timestamp: dates,
  timestamptz: dates,
  boolean: async () => readBooleans,
  json: async () => readJson,
};

/** Casts that cannot fail. Every other change of type goes through text, and so through the same checks as a file. */
const SAFE_CASTS: Partial<Record<ColumnType, readonly ColumnType[]>> = {
  integer: ["decimal", "float"],
  decimal: ["float"],
  date: ["timestamp", "timestamptz"],
  timestamp: ["timestamptz"],
  timestamptz: ["timestamp"],
};

/** A BIGINT has up to 19 digits of a decimal's 38. */
const WIDEST_SAFE_SCALE = 19;

function withoutNulls(input: Column, { nulls = [] }: Declaration, dialect: Dialect): string {
  const value = quoteName(input.name);
  const tests = nulls
    .map(String)
    .map((word) =>
      ["integer", "decimal", "float"].includes(input.type) && /^-?\d+(\.\d+)?$/.test(word)
        ? `${value} = ${word}`
        : `${dialect.trim(dialect.asText(value, input))} = ${dialect.literal(word.trim())}`,
    );
  return tests.length === 0 ? value : `CASE WHEN ${tests.join(" OR ")} THEN NULL ELSE ${value} END`;
}

export async function conversionOf({ name, input, declaration }: Binding, dialect: Dialect): Promise<Conversion> {
  if (input && !declaration) return { column: { ...input, name }, sql: quoteName(input.name) };
  const type = declaration?.type ?? input?.type ?? "text";
  const scale = type === "decimal" ? (declaration?.scale ?? input?.scale ?? 0) : undefined;
  // Text that is only renamed may still be numbers or dates.
  const declared = declaration?.type !== undefined || input?.declared;
  const column: Column = { ...input, name, type, scale, declared };
  const cast = (value: string, to: Pick<Column, "type" | "scale"> = column): string =>
    `CAST(${value} AS ${dialect.typeName(to)})`;
  if (!input || !declaration) return { column, sql: cast("NULL") };

  const value = withoutNulls(input, declaration, dialect);
  if (input.type === type && (input.scale ?? 0) === (scale ?? 0)) return { column, sql: value };
  if (type === "text") return { column, sql: dialect.asText(value, input) };
  if (SAFE_CASTS[input.type]?.includes(type) && (scale ?? 0) <= WIDEST_SAFE_SCALE)
    return { column, sql: widen(value, input, column, dialect) };

  const wallTime = { type: "timestamp" } as const;
  const text =
    input.type === "timestamptz" ? dialect.asText(cast(value, wallTime), wallTime) : dialect.asText(value, input);
  const read = await TEXT_READERS[type]();
  return { column, sql: `nullif(${dialect.trim(text)}, '')`, reader: read(declaration, input, dialect) };
}
