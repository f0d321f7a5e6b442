import { NICKNAMES } from "../normalize/word-lists.js";

const MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
const DATE = [
  "(1[0-9]|20)\\d\\d[-/.]\\d\\d?[-/.]\\d\\d?",
  "\\d\\d?[-/.]\\d\\d?[-/.](\\d\\d){1,2}",
  "(18|19|20)\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])",
  `\\d\\d?(st|nd|rd|th|\\.)?[- ]?${MONTH}[-, ]*(\\d\\d){1,2}`,
  `${MONTH} \\d\\d?(st|nd|rd|th)?,? \\d{4}`,
].join("|");

const LEGAL_FORMS =
  "inc|corp|corporation|co|company|llc|llp|ltd|limited|plc|pty|gmbh|ag|kg|s\\.?a|sarl|srl|spa|b\\.?v|n\\.?v|ab|oy|ltda";
const INSTITUTIONS =
  "group|holdings?|services|systems|bank|university|school|academy|cent(er|re)|hospital|church|association|foundation|institute|restaurant|cafe|hotel|international|industries";
const STREETS =
  "st|street|rd|road|ave?|avenue|lane|ln|drive|dr|way|court|ct|place|pl|close|blvd|boulevard|crescent|terrace|highway|box|rue|via|calle|avenida|rua|ul";

/** What one value can look like. A column is judged by the share of its values that have each shape. */
const SHAPES = {
  email: /[^\s@]+@[^\s@]+\.\p{L}{2,}/u,
  url: /^(https?:\/\/|www\.)/i,
  uuid: /^\{?[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}\}?$/i,
  date: new RegExp(`^(${DATE})([T ]\\d\\d?:.*)?$`, "i"),
  timeOfDay: /\d[T ](?!00?:00(:00)?(\.0+)?Z?$)\d\d?:\d\d/,
  integer: /^-?\d+$/,
  number: /^[-+$€£]?\d+([.,]\d{3})*([.,]\d+)?$/,
  fraction: /^[-+$€£]?\d+(,\d{3})*\.\d+$/,
  amount: /^[-+$€£]?\d+([.,]\d{3})*[.,]\d\d?$/,
  /** Enough digits for a phone number. */
  digits: /(\d[\s().\-/]*){6}/,
  dialled:
    /^(\+\d[\d\s().-]{7,}|\(?0\d{1,4}\)?[\s.-][\d\s.-]{6,}|\(?\d{3}\)?[\s./-]+\d{3}[\s.-]\d{4}(\s*(x|ext).*)?|0\d{9,10})$/i,
  postcode:
    /^([a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{4} ?[a-z]{2}|\d{5}-\d{3,4}|\d\d-\d{3}|\d{3}-\d{4})$/i,
  shortDigits: /^\d{4,6}$/,
  street: new RegExp(
    `^(?=.*\\d).*(\\b(${STREETS})\\b|(stra(ss|ß)e|str\\.|weg|straat|laan|gasse|platz|gatan|vägen|vej|gata|katu)\\b)`,
    "i",
  ),
  code: /^(?=.*\d)(\p{Lu}{2,4} (?=\d))?[\p{L}\d][\p{L}\d\-/._]*$/u,
  hasDigit: /\d/,
  oneWord: /^[\p{L}\p{M}'’.-]+$/u,
  fewWords: /^[\p{L}\p{M}'’.-]+(,? [\p{L}\p{M}'’.-]+){1,3}$/u,
  organisation: new RegExp(`\\b(${LEGAL_FORMS})\\.?$|\\b(${INSTITUTIONS})\\b| & `, "i"),
  flag: /^(true|false|yes|no|y|n|0|1)$/i,
  sex: /^(m|f|male|female)$/i,
};

export type Shape = keyof typeof SHAPES;

const GIVEN_NAMES = new Set(NICKNAMES.flat());
const NO_VALUE = /^([-.?]*|n\/?a|none|null|nan|unknown)$/i;

/** The letters and digits alone, in lower case. */
export const squeezed = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, "");

/** What a sample of one column's values looks like. */
export class Profile {
  readonly values: readonly string[];
  /** The share of the sample that has a value. */
  readonly fill: number;
  readonly distinct: ReadonlySet<string>;
  readonly #shares = new Map<Shape, number>();
  #allWords?: readonly string[];
  #squeezedValues?: ReadonlySet<string>;
  #vocabulary?: ReadonlySet<string>;

  constructor(sample: readonly (string | null)[]) {
    this.values = sample.map((value) => value?.trim() ?? "").filter((value) => !NO_VALUE.test(value));
    this.fill = this.values.length / Math.max(1, sample.length);
    this.distinct = new Set(this.values.map((value) => value.toLowerCase()));
  }

  #mean(measure: (value: string) => number | boolean): number {
    return this.values.reduce((sum, value) => sum + Number(measure(value)), 0) / Math.max(1, this.values.length);
  }

  share(shape: Shape): number {
    if (!this.#shares.has(shape))
      this.#shares.set(
        shape,
        this.#mean((value) => SHAPES[shape].test(value)),
      );
    return this.#shares.get(shape) as number;
  }

  /** Whether most values have this shape. */
  is(shape: Shape): boolean {
    return this.share(shape) >= 0.7;
  }

  get meanWords(): number {
    return this.#mean((value) => value.split(/\s+/).length);
  }

  get meanLength(): number {
    return this.#mean((value) => value.length);
  }

  /** The share of values that hold a well-known given name. */
  get givenNames(): number {
    return this.#mean((value) =>
      value
        .toLowerCase()
        .split(/[\s,]+/, 3)
        .some((word) => GIVEN_NAMES.has(word)),
    );
  }

  /** Whether there are enough values to tell that the same few keep coming back. */
  get isRepetitive(): boolean {
    return this.distinct.size <= Math.min(60, this.values.length / 4);
  }

  get #words(): readonly string[] {
    this.#allWords ??= this.values.flatMap((value) => value.toLowerCase().match(/[\p{L}\d]{2,}/gu) ?? []);
    return this.#allWords;
  }

  /** Whether over an eighth of the different values share a word, other than a leading title or a short particle. */
  get hasStockWord(): boolean {
    const counts = new Map<string, number>();
    for (const value of this.distinct) {
      for (const word of value.split(/[\s,]+/).slice(1)) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    const isStock = ([word, count]: [string, number]): boolean =>
      word.length > 2 && count > Math.max(5, this.distinct.size / 8);
    return [...counts].some(isStock);
  }

  /** The share of this sample's words that the other uses too. */
  wordsIn(other: Profile): number {
    other.#vocabulary ??= new Set(other.#words);
    return this.#words.filter((word) => other.#vocabulary?.has(word)).length / Math.max(1, this.#words.length);
  }

  /** The share of the smaller set of distinct values that the other profile has too, however they are punctuated. */
  overlap(other: Profile): number {
    const [own, theirs] = [this.#squeezed, other.#squeezed];
    return [...own].filter((value) => theirs.has(value)).length / Math.max(1, Math.min(own.size, theirs.size));
  }

  get #squeezed(): ReadonlySet<string> {
    this.#squeezedValues ??= new Set([...this.distinct].map(squeezed));
    return this.#squeezedValues;
  }
}
