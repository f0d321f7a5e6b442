import type { Dialect } from "../../engines/engine.js";

// These regular expressions keep to what RE2, Java and JavaScript read alike.

/** What separates a number's whole part from its fraction. */
export type Mark = "." | ",";

export const EXPONENT = "e[-+]?\\d{1,3}";

/** One separator before exactly three digits: thousands, or a fraction. */
export const AMBIGUOUS: Readonly<Record<Mark, string>> = {
  ".": "^[-+]?[1-9]\\d{0,2}\\.\\d{3}$",
  ",": "^[-+]?[1-9]\\d{0,2},\\d{3}$",
};

/** How a spreadsheet saves a number of twelve digits or more, having dropped all but six. */
export const SHORTENED = "^-?\\d([.,]\\d{1,5})?E\\+(1[1-9]|[2-9]\\d)$";

/** A bare number with this decimal mark. Thousands come in threes, or in the Indian twos. */
export function numberPattern(mark: Mark): string {
  const other = mark === "." ? "," : "\\.";
  const grouped = `[1-9]\\d{0,2}((${other}\\d{3})+|( \\d{3})+)${mark === "." ? "|[1-9]\\d?(,\\d\\d)+,\\d{3}" : ""}`;
  return `^[-+]?((\\d+(\\${mark}\\d*)?|\\${mark}\\d+)(${EXPONENT})?|(${grouped})(\\${mark}\\d*)?)$`;
}

// Codes are listed because any three capitals would make a number of an id such as EMP-001.
const CURRENCY_CODES =
  "AED|ARS|AUD|BGN|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|INR|JPY|KES|KRW|MXN|MYR|NGN|NOK|NZD|PEN|PHP|PKR|PLN|RMB|RON|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD|VND|ZAR";
const CURRENCY = `(?:(?:US|AU?|CA?|HK|MX|NT|NZ|R|S)?\\$|[£¥€₹₽₩₺₴₪₫฿₦₱￥]|${CURRENCY_CODES}|kr\\.?|zł|Kč|Ft|lei|Rs\\.?|Fr\\.?|元|円)`;
const SPACE = "[ \u00a0\u202f\u2009]";
const MINUS = "[-−–]";
const DIGITS = `[.,]?\\d(?:[\\d.,'’ \u00a0\u202f\u2009]*\\d)?`;
const GAP = `${SPACE}*`;
const AMOUNT = `(?:${CURRENCY}${GAP}${DIGITS}|${DIGITS}(?:${GAP}${CURRENCY})?)`;

const POSITIVE = `^(?:\\+${GAP})?${AMOUNT}$`;
const NEGATIVE = `^(?:${[
  `${MINUS}${GAP}${AMOUNT}`,
  `${AMOUNT}${GAP}${MINUS}`,
  `\\(${GAP}${AMOUNT}${GAP}\\)`,
  `${CURRENCY}${GAP}(?:${MINUS}${GAP}${DIGITS}|\\(${DIGITS}\\))`,
  `(?:${DIGITS}${MINUS}|\\(${DIGITS}\\))${GAP}${CURRENCY}`,
].join("|")})$`;
/** How the accounting format of a spreadsheet shows zero. */
const ZERO = `^(?:${CURRENCY}${GAP}${MINUS}|${MINUS}${GAP}${CURRENCY})$`;

/**
 * The text as a sign, digits, points, commas, spaces between thousands and a small `e`, or null.
 * Currency signs go, and every way of writing a negative becomes a minus in front.
 */
export function bareNumber(text: string, { matches, replaceAll }: Dialect): string {
  const digits = replaceAll(replaceAll(text, `^(?:\\D*[a-z]\\.)?[^\\d.,]*|\\D+$`, ""), `['’\u00a0\u202f\u2009]`, " ");
  return `CASE WHEN ${matches(text, "^[-+]?[\\d.,]+$")} THEN ${text}
    WHEN ${matches(text, "^[-+]?[\\d.,]+[eE][-+]?\\d+$")} THEN lower(${text})
    WHEN ${matches(text, POSITIVE)} THEN ${digits}
    WHEN ${matches(text, NEGATIVE)} THEN '-' || ${digits}
    WHEN ${matches(text, ZERO)} THEN '0' END`;
}
