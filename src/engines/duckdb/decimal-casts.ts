import type { Engine } from "../engine.js";
import { duckdbDialect } from "./dialect.js";

const MOST_DIGITS = 38;

/** What matters here of an expression in DuckDB's serialised plan. */
interface Expression {
  readonly type?: string;
  readonly return_type?: PlanType;
  readonly children?: readonly Expression[];
  readonly value?: { readonly type?: PlanType; readonly value?: unknown };
}

interface PlanType {
  readonly id: string;
  readonly type_info?: { readonly width?: number; readonly scale?: number };
}

/** The scale that a cast to the widest decimal rounds to, if it is such a cast and can round. */
function roundedScale({ type, return_type, children }: Expression): number | undefined {
  if (type !== "OPERATOR_CAST" || return_type?.type_info?.width !== MOST_DIGITS) return undefined;
  const child = children?.[0];
  const scale = return_type.type_info.scale ?? 0;
  const lost = ((child?.return_type ?? child?.value?.type)?.type_info?.scale ?? 0) - scale;
  const units = child?.value?.value;
  const isExactConstant = typeof units === "number" && Number.isSafeInteger(units) && units % 10 ** lost === 0;
  return lost > 0 && !isExactConstant ? scale : undefined;
}

/**
 * Where two decimals must become one type, as in `coalesce`, `CASE` or `UNION`, and both their whole digits and their
 * fractions do not fit in 38 digits, DuckDB rounds the longer fraction. Only the query's plan shows it.
 */
export async function roundedScales(local: Engine, sql: string): Promise<number[]> {
  const [{ plan }] = await local.query<{ plan: string }>(
    `SELECT CAST(json_serialize_plan(${duckdbDialect.literal(sql)}) AS VARCHAR) AS plan`,
  );
  const scales: number[] = [];
  // A plan spells a constant that is not finite as JavaScript does, which is not JSON.
  JSON.parse(plan.replace(/(?<=":)-?(NaN|Infinity)(?=[,}])/g, "null"), (_key, part) => {
    const scale = part ? roundedScale(part) : undefined;
    if (scale !== undefined) scales.push(scale);
    return part;
  });
  return scales;
}
