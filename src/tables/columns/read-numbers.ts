import { OnefoldError } from "../../core/errors.js";
import type { Column } from "../../core/table.js";
import { quoted } from "../../core/words.js";
import type { Dialect } from "../../engines/engine.js";
import { type Census, countOf } from "./census.js";
import type { Declaration } from "./declarations.js";
import { AMBIGUOUS, bareNumber, EXPONENT, type Mark, numberPattern, SHORTENED } from "./number-spellings.js";
import type { Step, TextReaderMaker } from "./reading.js";

/** A longer fraction would leave a decimal too little room for its whole part. */
const LONGEST_FRACTION = 30;

const SPELLINGS = {
  whole: "^[-+]?\\d+$",
  eitherPoint: AMBIGUOUS["."],
  eitherComma: AMBIGUOUS[","],
  plain: "^[-+]?\\d+\\.\\d+$",
  unmarked: `^[-+]?(\\d+${EXPONENT}|[1-9]\\d{0,2}( \\d{3})+)$`,
  point: numberPattern("."),
  comma: numberPattern(","),
};

/** The decimal mark of an example such as `1.234,56` or `#,##0.00`. */
function markOfFormat({ name, format = "" }: Declaration): Mark {
  const example = format.replace(/[#0]/g, "1").replace(/[^\d.,]/g, "");
  if (/^0[.,]/.test(format)) return format[1] as Mark;
  if (new RegExp(AMBIGUOUS["."]).test(example)) return ",";
  const mark = ([".", ","] as const).find((each) => new RegExp(numberPattern(each)).test(example));
  if (mark) return mark;
  throw new OnefoldError(
    "usage",
    `columns.${name}: the format of a number is an example, such as "1,234.56" or "1.234,56".`,
  );
}

function markOfValues(census: Census, { name, type }: Declaration, { decimalComma }: Column): Mark {
  const [points, commas] = [countOf(census, "plain", "point"), countOf(census, "comma")];
  const { eitherPoint, eitherComma } = census;
  const doubtful = eitherComma ?? eitherPoint;
  if (!doubtful || points > 0 !== commas > 0) return commas > points ? "," : ".";
  if (points === 0 && !(eitherPoint && eitherComma)) {
    // In a whole number the customary separator of thousands is just that. A point is a point where that is customary.
    if (type === "integer" && (decimalComma ? eitherPoint : eitherComma)) return decimalComma ? "," : ".";
    if (type !== "integer" && eitherPoint && !decimalComma) return ".";
  }
  throw new OnefoldError(
    "data",
    `${name}: the column does not settle whether ${quoted(doubtful.example)} has a fraction or thousands. ` +
      `Under columns, write ${name}: { type: ${type}, format: "1,234.56" }, or format: "1.234,56" for a decimal comma.`,
  );
}

/** The digits that a bare number needs after its mark. */
function placesOf(number: string, mark: Mark, { extract }: Dialect): string {
  const fraction = `coalesce(length(${extract(number, "[.,](\\d*[1-9])", 1)}), 0)`;
  return `CASE WHEN instr(${number}, 'e') > 0 THEN ${fraction} - TRY_CAST(split_part(${number}, 'e', 2) AS INT)
    WHEN instr(${number}, '${mark}') > 0 THEN length(${number}) - instr(${number}, '${mark}') ELSE 0 END`;
}

/** Casts a number in the plain spelling, unless that would round it. */
function exactly(type: Pick<Column, "type" | "scale">, dialect: Dialect): Step {
  const { scale = 0 } = type;
  const decimal = dialect.typeName({ type: "decimal", scale });
  return (number, text) => {
    const fits = `CASE WHEN instr(${number}, 'e') > 0
      THEN ${placesOf(number, ".", dialect)} <= ${scale} AND NOT ${dialect.matches(text, SHORTENED)}
      ELSE NOT ${dialect.matches(number, `\\.\\d{${scale}}\\d*[1-9]`)} END`;
    return `CASE WHEN ${fits} THEN TRY_CAST(TRY_CAST(${number} AS ${decimal}) AS ${dialect.typeName(type)}) END`;
  };
}

export const readNumbers: TextReaderMaker = (declaration, input, dialect) => {
  const { type = "decimal", format } = declaration;
  const prepare = (text: string): string => bareNumber(text, dialect);
  // A value that was a number already has been written out with a point.
  const ownMark = input.type === "text" || input.type === "json" ? undefined : ".";
  const given = ownMark ?? (format === undefined ? undefined : markOfFormat(declaration));
  const needsScale = type === "decimal" && declaration.scale === undefined;
  const measures = (number: string): string[] =>
    ([".", ","] as const)
      .map((mark) => placesOf(number, mark, dialect))
      .map((places) => `CASE WHEN ${places} <= ${LONGEST_FRACTION} THEN ${places} END`);

  return {
    question:
      given && !needsScale ? undefined : { prepare, spellings: SPELLINGS, measures: needsScale ? measures : undefined },
    settle(census) {
      const mark = given ?? markOfValues(census, declaration, input);
      const fractional = mark === "." ? ["eitherPoint", "plain", "point"] : ["eitherComma", "comma"];
      const longest = Math.max(
        0,
        ...[...fractional, "unmarked"].map((name) => census[name]?.most[mark === "." ? 0 : 1] ?? 0),
      );
      const scale = type === "decimal" ? (declaration.scale ?? longest) : undefined;
      const plain: Step = (number) => {
        const ungrouped = `replace(replace(${number}, ' ', ''), '${mark === "." ? "," : "."}', '')`;
        return `CASE WHEN ${dialect.matches(number, `^-?\\d+(\\${mark}\\d+)?$`)} THEN ${mark === "." ? number : `replace(${number}, ',', '.')`}
          WHEN ${dialect.matches(number, numberPattern(mark))} THEN replace(${ungrouped}, ',', '.') END`;
      };
      // Only a value that says so is infinite, and not one that is merely too large.
      const finite: Step = (number, text) => `CASE WHEN abs(${number}) < CAST('Infinity' AS DOUBLE) THEN ${number}
        WHEN ${dialect.matches(text, "(?i)^[-+]?inf(inity)?$")} THEN TRY_CAST(${text} AS DOUBLE) END`;
      const casts: Step[] =
        type === "float" ? [(number) => `TRY_CAST(${number} AS DOUBLE)`, finite] : [exactly({ type, scale }, dialect)];
      const tooLong = `^[^.,]*([.,]\\d{3})*\\${mark}\\d{${scale}}\\d*[1-9]\\d*$`;
      return {
        scale,
        steps: [prepare, plain, ...casts],
        expected: type === "integer" ? "a whole number" : "a number",
        causes: [
          [SHORTENED, "has lost digits, as a spreadsheet shortens long numbers. Export the column as text"],
          ["\\d ?%$", "is a percentage. Declare the column as text and convert it under add"],
          ...(type === "integer"
            ? [["^[-+]?\\d{19,}$", "is too large for an integer. Declare the column as decimal or text"] as const]
            : []),
          ...(type === "decimal"
            ? [[tooLong, `has more than ${scale} digits in its fraction, and is never rounded`] as const]
            : []),
          ...(type === "integer"
            ? []
            : [
                [
                  numberPattern(mark === "." ? "," : "."),
                  `is not a number with "${mark}" as the column's decimal mark`,
                ] as const,
              ]),
        ],
      };
    },
  };
};
