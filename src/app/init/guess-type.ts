import type { ColumnType } from "../../core/table.js";
import { NO_VALUE } from "../../tables/columns/convert-rows.js";

const DATE = String.raw`(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|(\w{3,9},? )?(\d\d?\w{0,2}[-. ]+\p{L}{3,10}\.?|\p{L}{3,10}\.? \d\d?\w{0,2},?)[- ](\d\d){1,2})`;
const TIME = String.raw`[T, ]+\d\d?:\d\d`;

/** Only a first guess, which the column's real reader then tries on every value. The first that fits wins. */
const LOOKS: readonly (readonly [ColumnType, RegExp])[] = [
  ["boolean", /^(true|false|yes|no|y|n)$/i],
  ["integer", /^-?\d{1,15}$/],
  ["date", new RegExp(`^${DATE}$`, "u")],
  ["timestamptz", new RegExp(String.raw`^${DATE}${TIME}.*(Z|UTC|GMT|[-+]\d\d(:?\d\d)?)$`, "u")],
  ["timestamp", new RegExp(`^${DATE}(${TIME}.*)?$`, "u")],
  [
    "decimal",
    /^[-(]?(\p{Sc} ?)?[-(]?(\d{1,15}|\d{1,3}([.,'\s]\d{2,3})*[.,'\s]\d{3})?([.,]\d{1,12})?\)?(\s?\p{Sc})?-?$/u,
  ],
  ["float", /^-?\d{1,15}([.,]\d+)?(e[-+]?\d+)?$/i],
];

/** These are digits but not numbers: a leading zero may turn up any day. */
const CODE_NAME =
  /zip|post_?(al|code)|plz|phone|mobile|(^|[^a-z])(tel|fax|ssn|ean|upc|sku|iban|isbn|pin|vat|card)([^a-z]|$)|code$|account|version/i;

const ID_NAME = /(^|[^a-z])(id|key|no|nr|num|number|code|ref|sku|uuid)\.?$/i;

/** The share of a sample that must have a type's look. The other values are then reported. */
const MOST = 0.9;

const FEWEST_CODES = 50;

const PLACEHOLDER = new RegExp(NO_VALUE.replace("(?i)", ""), "i");

export function isIdName(name: string): boolean {
  return ID_NAME.test(name.replace(/([a-z])([A-Z])/g, "$1 $2"));
}

/** Whether values look like the numbers that a system issues, and are too many to be unique by chance. */
export function areCodes(sample: readonly string[]): boolean {
  return sample.length >= FEWEST_CODES && sample.every((value) => /^(\p{L}{1,5}[-_ ]?)?\d+$/u.test(value));
}

export function guessType(name: string, sample: readonly string[]): ColumnType {
  const values = sample.filter((value) => !PLACEHOLDER.test(value));
  if (values.length === 0) return "text";
  const shares = LOOKS.map(([, look]) => values.filter((value) => look.test(value)).length / values.length);
  const best = Math.max(...shares);
  const [type] = LOOKS[shares.indexOf(best)];
  const isNumber = ["integer", "decimal", "float"].includes(type);
  const isCode =
    CODE_NAME.test(name) ||
    (type !== "integer" && isIdName(name)) ||
    values.some((value) => /^0\d|^\d{16,}$/.test(value));
  return best < MOST || (isNumber && isCode) ? "text" : type;
}
