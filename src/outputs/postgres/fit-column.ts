import pg from "pg";
import { quoteName } from "../../core/sql.js";
import type { Column } from "../../core/table.js";
import { plural } from "../../core/words.js";
import { duckdbDialect } from "../../engines/duckdb/dialect.js";
import { MODIFIER_OFFSET, numericLimits } from "../../engines/postgres/numeric-limits.js";

const Id = pg.types.builtins;
const NAME_TYPE_ID = 19;
const { matches, extract, replaceAll, asText } = duckdbDialect;

/** How a column goes into one that exists. Both parts are SQL for the local engine. */
export interface Fit {
  /** What to send. */
  readonly value: string;
  /** True for a value that PostgreSQL would round, cut or guess at with no error, and what it takes instead. */
  readonly loss?: { readonly when: string; readonly takes: string };
}

type Fitter = (column: Column, modifier: number) => Fit;

const textOf = (column: Column): string => asText(quoteName(column.name), column);

/** The value as PostgreSQL reads it into a column of the same type. */
export function plainValue(column: Column): string {
  return column.type === "timestamptz" ? textOf(column) : quoteName(column.name);
}

/** The digits of a number's text without its exponent. */
const mantissa = (text: string): string => replaceAll(text, "[eE].*|\\D", "");

/** How many places after the point the last digit other than 0 stands: 2 for 1.250, and -3 for 1e3. */
function placesOf(text: string): string {
  const fraction = `coalesce(strlen(${extract(text, "\\.(\\d+)", 1)}), 0)`;
  const exponent = `coalesce(TRY_CAST(${extract(text, "[eE]([-+]?\\d+)", 1)} AS BIGINT), 0)`;
  const significant = `nullif(strlen(rtrim(${mantissa(text)}, '0')), 0)`;
  return `(${fraction} - ${exponent} - strlen(${mantissa(text)}) + ${significant})`;
}

function fitScale(column: Column, scale: number | undefined): Fit {
  const value = plainValue(column);
  const isExact = column.type === "integer" || column.type === "decimal";
  if (scale === undefined || (isExact && (column.scale ?? 0) <= scale)) return { value };
  const when = isExact ? `${value} <> round(${value}, ${scale})` : `${placesOf(textOf(column))} > ${scale}`;
  return { value, loss: { when, takes: plural(scale, "decimal place") } };
}

/** PostgreSQL refuses a fraction by itself, but also the harmless one in `2.00`. */
const fitInteger: Fitter = (column) => ({
  value: column.type === "integer" ? plainValue(column) : replaceAll(textOf(column), "\\.0+$", ""),
});

/** A number fits if it would read back with the same digits. */
function fitFloat(typeName: "FLOAT" | "DOUBLE", takes: string): Fitter {
  return (column) => {
    const value = plainValue(column);
    if (typeName === "DOUBLE" && column.type === "float") return { value };
    const digits = (text: string): string => `trim(${mantissa(text)}, '0')`;
    const readBack = `CAST(TRY_CAST(${textOf(column)} AS ${typeName}) AS VARCHAR)`;
    return { value, loss: { when: `${digits(textOf(column))} <> ${digits(readBack)}`, takes } };
  };
}

function fitText(column: Column, most?: number, unit: "character" | "byte" = "character"): Fit {
  const value = textOf(column);
  if (most === undefined) return { value };
  return {
    value,
    loss: { when: `${unit === "byte" ? "strlen" : "length"}(${value}) > ${most}`, takes: plural(most, unit) },
  };
}

const fitVarchar: Fitter = (column, modifier) => fitText(column, modifier < 0 ? undefined : modifier - MODIFIER_OFFSET);

const DAY = "\\d{4,}-\\d\\d-\\d\\d";
const OFFSET = "( ?(Z|[-+]\\d\\d(:?\\d\\d){0,2}))?";
const MICROSECOND_DIGITS = 6;

const clock = (digits: number): string => `\\d\\d?:\\d\\d(:\\d\\d(\\.\\d{0,${digits}}0*)?)?`;

/**
 * Only ISO spellings pass: the server would read 03/04/2026 by its own DateStyle, and drop a part that the
 * column has no room for, such as the time, the offset or the end of the fraction.
 */
function fitTime(own: Column["type"] | "time", shape: (digits: number) => string, takes: string): Fitter {
  return (column, modifier) => {
    const name = quoteName(column.name);
    const digits = modifier < 0 ? MICROSECOND_DIGITS : modifier;
    const isTemporal = own !== "time" && ["date", "timestamp", "timestamptz"].includes(column.type);
    // Instants and wall times turn into each other by the local engine's rules for the pipeline's time zone.
    const type = own === "timestamptz" ? own : "timestamp";
    const value = isTemporal ? asText(`CAST(${name} AS ${type})`, { type }) : textOf(column);
    if (column.type === own && digits === MICROSECOND_DIGITS) return { value: plainValue(column) };
    const when = `NOT ${matches(value, `^\\s*(${shape(digits)}|-?infinity)\\s*$`)}`;
    return {
      value,
      loss: { when, takes: own === "date" ? takes : `${takes}, with ${plural(digits, "digit")} after the second` },
    };
  };
}

/** The bit in an interval's modifier for each unit below a year, and the unit in ISO 8601. */
const INTERVAL_UNITS = [
  [1, "(-?\\d+M)?"],
  [3, "(-?\\d+D)?"],
  [10, "(T(-?\\d+H)?"],
  [11, "(-?\\d+M)?"],
] as const;
const SECOND_BIT = 12;

/** The upper half of the modifier has the column's units, and the lower half its precision. */
const fitInterval: Fitter = (column, modifier) => {
  const value = textOf(column);
  const has = (bit: number): boolean => ((modifier >> (16 + bit)) & 1) === 1;
  if (has(SECOND_BIT)) {
    const digits = Math.min(modifier & 0xffff, MICROSECOND_DIGITS);
    const smallUnit = digits < MICROSECOND_DIGITS ? "|(?i:milli|micro|[\\d ][mu]s)" : "";
    const when = matches(value, `\\.\\d{${digits}}\\d*[1-9]${smallUnit}`);
    return { value, loss: { when, takes: `an interval with ${plural(digits, "digit")} after the second` } };
  }
  const units = INTERVAL_UNITS.slice(0, INTERVAL_UNITS.findLastIndex(([bit]) => has(bit)) + 1).map(([, unit]) => unit);
  const iso = `P(-?\\d+Y)?${units.join("")}${units.length > 2 ? ")?" : ""}`;
  const when = `NOT ${matches(value, `^(-?\\d+|PT0S|${iso})$`)}`;
  return { value, loss: { when, takes: "a whole number, or an ISO 8601 interval with no unit smaller than its own" } };
};

const FITTERS: Readonly<Record<number, Fitter>> = {
  [Id.INT2]: fitInteger,
  [Id.INT4]: fitInteger,
  [Id.INT8]: fitInteger,
  [Id.NUMERIC]: (column, modifier) => fitScale(column, numericLimits(modifier)?.scale),
  [Id.MONEY]: (column) => fitScale(column, 2),
  [Id.FLOAT4]: fitFloat("FLOAT", "about 7 significant digits"),
  [Id.FLOAT8]: fitFloat("DOUBLE", "about 16 significant digits"),
  [Id.TEXT]: (column) => fitText(column),
  [Id.VARCHAR]: fitVarchar,
  [Id.BPCHAR]: fitVarchar,
  [Id.CHAR]: (column) => fitText(column, 1, "byte"),
  [NAME_TYPE_ID]: (column) => fitText(column, 63, "byte"),
  [Id.DATE]: fitTime("date", () => `${DAY}([T ]00:00(:00(\\.0+)?)?)?`, "an ISO date without a time"),
  [Id.TIMESTAMP]: fitTime(
    "timestamp",
    (digits) => `${DAY}([T ]${clock(digits)})?`,
    "an ISO timestamp without an offset",
  ),
  [Id.TIMESTAMPTZ]: fitTime("timestamptz", (digits) => `${DAY}([T ]${clock(digits)}${OFFSET})?`, "an ISO timestamp"),
  [Id.INTERVAL]: fitInterval,
  [Id.TIME]: fitTime("time", clock, "a time of day"),
  [Id.TIMETZ]: fitTime("time", (digits) => clock(digits) + OFFSET, "a time of day"),
};

/** The ids of the built-in array types, which never change, and of their items. */
const ITEM_TYPES: Readonly<Record<number, number>> = {
  791: Id.MONEY,
  1002: Id.CHAR,
  1003: NAME_TYPE_ID,
  1014: Id.BPCHAR,
  1015: Id.VARCHAR,
  1021: Id.FLOAT4,
  1022: Id.FLOAT8,
  1115: Id.TIMESTAMP,
  1182: Id.DATE,
  1183: Id.TIME,
  1185: Id.TIMESTAMPTZ,
  1187: Id.INTERVAL,
  1231: Id.NUMERIC,
  1270: Id.TIMETZ,
};

const ARRAY_ITEM = `'"(?:[^"\\\\]|\\\\.)*"|[^{},"\\s](?:[^{},]*[^{},\\s])?'`;

/** An array's text goes as it is, and each of its items must fit. */
function fitArray(column: Column, fitItem: Fitter, modifier: number): Fit {
  const value = textOf(column);
  const { loss } = fitItem({ name: "__item", type: "text" }, modifier);
  if (!loss) return { value };
  const written = `list_filter(regexp_extract_all(${replaceAll(value, "^[^{]*", "")}, ${ARRAY_ITEM}), lambda __item: upper(__item) <> 'NULL')`;
  const items = `list_transform(${written}, lambda __item: ${replaceAll("__item", '"|\\\\(.)', "$1")})`;
  const when = `len(list_filter(${items}, lambda __item: ${loss.when})) > 0`;
  return { value, loss: { when, takes: `${loss.takes} in each item` } };
}

/** For any other type, PostgreSQL reads the value's text or refuses it. */
export function fitColumn(column: Column, { dataTypeID, dataTypeModifier }: pg.FieldDef): Fit {
  const fitItem = FITTERS[ITEM_TYPES[dataTypeID]];
  if (fitItem) return fitArray(column, fitItem, dataTypeModifier);
  return FITTERS[dataTypeID]?.(column, dataTypeModifier) ?? { value: plainValue(column) };
}
