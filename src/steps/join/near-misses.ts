import { countWhere } from "../../core/sql.js";
import { countAll, type Dialect, type Engine } from "../../engines/engine.js";

const WHOLE_NUMBER = "^-?\\d{1,18}$";
const NUMBER_REACH = 2;
/** A longer key has too many one-edit neighbours to be worth listing. */
const LONGEST_TEXT = 64;

const asNumber = (dialect: Dialect): string =>
  `CASE WHEN ${dialect.matches("__key", WHOLE_NUMBER)} THEN TRY_CAST(__key AS BIGINT) END`;

function nearNumbers(wanted: string, known: string, dialect: Dialect): string {
  const around = `SELECT __key, ${asNumber(dialect)} AS __number, ${dialect.series(`${-NUMBER_REACH}`, `${NUMBER_REACH}`)} AS __step FROM ${wanted}`;
  // The cast also reads 1.5 as 2. Testing the spelling only after the join saves testing every known key.
  const isWhole = `CASE WHEN w.__step IS NOT NULL THEN ${dialect.matches("k.__key", WHOLE_NUMBER)} END`;
  return `SELECT w.__key, k.__written, k.__entry, abs(w.__step) AS __distance
    FROM (${around}) AS w JOIN ${known} AS k ON TRY_CAST(k.__key AS BIGINT) = w.__number + w.__step WHERE ${isWhole}`;
}

/**
 * Keys one edit apart, without comparing all pairs. Each key is listed whole (position 0) and with each character
 * dropped. Two keys are one edit apart when such forms are equal, and one is whole or both dropped the same position.
 * Adjacent positions that dropped the same character are a swap.
 */
function nearTexts(wanted: string, known: string, dialect: Dialect): string {
  const forms = (keys: string): string =>
    `(SELECT *, CASE WHEN __at = 0 THEN __key ELSE substr(__key, 1, __at - 1) || substr(__key, __at + 1) END AS __form
      FROM (SELECT *, ${dialect.series("0", "length(__key)")} AS __at FROM ${keys} WHERE length(__key) BETWEEN 2 AND ${LONGEST_TEXT}))`;
  const swapped = "abs(w.__at - k.__at) = 1 AND substr(w.__key, w.__at, 1) = substr(k.__key, k.__at, 1)";
  return `SELECT w.__key, k.__written, k.__entry, 1 AS __distance
    FROM ${forms(`(SELECT * FROM ${wanted} WHERE ${asNumber(dialect)} IS NULL)`)} AS w JOIN ${forms(known)} AS k ON k.__form = w.__form
    WHERE w.__at = 0 OR k.__at = 0 OR w.__at = k.__at OR (${swapped})`;
}

/**
 * For each `__key` of `wanted`, the nearest key of `known`, which has `__key`, `__written` and its order as `__entry`.
 * The result has `__key` and `__nearest`, and no row for a key with nothing near.
 */
export async function nearMisses(engine: Engine, wanted: string, known: string): Promise<string> {
  const { dialect } = engine;
  const keys = (await engine.store(`SELECT DISTINCT __key FROM ${wanted} WHERE __key IS NOT NULL`)).relation;
  const { texts } = await countAll(engine, keys, { texts: countWhere(`${asNumber(dialect)} IS NULL`) });
  const candidates = [nearNumbers, ...(texts > 0 ? [nearTexts] : [])].map((near) => near(keys, known, dialect));
  return `(SELECT __key, __written AS __nearest FROM (
    SELECT *, row_number() OVER (PARTITION BY __key ORDER BY __distance, __entry) AS __place FROM (${candidates.join(" UNION ALL ")})
  ) WHERE __place = 1)`;
}
