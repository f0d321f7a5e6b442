import pg from "pg";
import { type Column, type ColumnType, uniqueNames } from "../../core/table.js";
import { numericLimits } from "../../engines/postgres/numeric-limits.js";
import type { Session } from "../../engines/postgres/session.js";

const Id = pg.types.builtins;

/** A column of the user's table or query. A decimal without `scale` has no fixed one in the database. */
export interface FetchedColumn extends Column {
  /** Its name in the query that is sent, and in the file that comes back. The user's names may repeat. */
  readonly alias: string;
  /** What the query selects for it. */
  readonly selected: string;
  readonly typeId: number;
  /** For a decimal with `scale`, the most digits in all. */
  readonly precision?: number;
}

const OUR_TYPES: Readonly<Record<number, ColumnType>> = {
  [Id.BOOL]: "boolean",
  [Id.INT2]: "integer",
  [Id.INT4]: "integer",
  [Id.INT8]: "integer",
  [Id.OID]: "integer",
  [Id.FLOAT4]: "float",
  [Id.FLOAT8]: "float",
  [Id.NUMERIC]: "decimal",
  [Id.MONEY]: "decimal",
  [Id.DATE]: "date",
  [Id.TIMESTAMP]: "timestamp",
  [Id.TIMESTAMPTZ]: "timestamptz",
  [Id.JSON]: "json",
  [Id.JSONB]: "json",
};

/** Money would come with a currency sign, and `char(n)` with its padding. */
const CASTS: Readonly<Record<number, string>> = { [Id.MONEY]: "::numeric", [Id.BPCHAR]: "::text" };

export const MOST_DIGITS = 38;

function digitsOf({ dataTypeID, dataTypeModifier }: pg.FieldDef): Pick<FetchedColumn, "precision" | "scale"> {
  const limits = dataTypeID === Id.NUMERIC ? numericLimits(dataTypeModifier) : undefined;
  const fits = limits && limits.precision <= MOST_DIGITS && limits.scale >= 0 && limits.scale <= limits.precision;
  return fits ? limits : {};
}

/** Gives each column of `from` one of our types. Arrays and composites become JSON, and the rest text. */
export async function fetchedColumns(session: Session, from: string): Promise<FetchedColumn[]> {
  const fields = await session.describe(from);
  const nested = await session.query<{ oid: number }>(
    "SELECT oid FROM pg_type WHERE oid = ANY($1) AND (typcategory IN ('A', 'C') OR typname IN ('record', '_record'))",
    [fields.map(({ dataTypeID }) => dataTypeID)],
  );
  const names = uniqueNames(fields.map(({ name }) => name));
  return fields.map((field, at): FetchedColumn => {
    const typeId = field.dataTypeID;
    const column = { name: names[at], alias: `c${at}`, typeId };
    if (nested.some(({ oid }) => oid === typeId)) return { ...column, type: "json", selected: `to_json(c${at})` };
    return {
      ...column,
      type: OUR_TYPES[typeId] ?? "text",
      selected: `c${at}${CASTS[typeId] ?? ""}`,
      ...digitsOf(field),
    };
  });
}
