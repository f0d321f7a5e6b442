import type { Field, FieldKind } from "../../core/field-kinds.js";
import type { ComparedKind } from "../kinds.js";
import { UMLAUT } from "../normalize/umlauts.js";
import type { MatchSettings, RecordBatch } from "../types.js";
import { usedColumns } from "./batch.js";
import { ColumnSurvey } from "./column-survey.js";
import {
  ADDRESS_KINDS,
  type Comparison,
  type Derivation,
  fieldGroups,
  type Layout,
  NAME_KINDS,
  type Slot,
  slotsOfColumn,
} from "./layout.js";
import { findSubject } from "./subject.js";

const ALTERNATIVE_KINDS: readonly FieldKind[] = ["email", "phone"];

const SPELT_KINDS: readonly FieldKind[] = [...NAME_KINDS, "orgName", "address", "city", "region"];
const MODEL_CODE = /[a-z]-?\d{2}|\d[a-z]+-?\d/i;

function columnsOf(fields: readonly Field[], ...kinds: FieldKind[]): string[] {
  return fields.filter((field) => kinds.length === 0 || kinds.includes(field.kind)).map((field) => field.column);
}

class Planner {
  readonly slots: Slot[] = [];
  readonly comparisons: Comparison[] = [];
  readonly generations: number[] = [];

  constructor(
    private readonly survey: ColumnSurvey,
    private readonly settings: MatchSettings,
  ) {
    for (const column of usedColumns(settings)) {
      const kind = settings.fields.find((field) => field.column === column)?.kind ?? "identifier";
      const slot = {
        make: "column",
        column,
        kind,
        dayFirst: kind === "date" && survey.isDayFirst(column, settings.country),
        umlauts: SPELT_KINDS.includes(kind) && survey.share(column, (value) => UMLAUT.test(value)) > 0.005,
      } as const;
      if (!ALTERNATIVE_KINDS.includes(kind)) this.slots.push(slot);
      else
        for (let item = 0, most = survey.mostAlternatives(column); item < most; item++)
          this.slots.push({ ...slot, item });
    }
  }

  slotsOf(columns: readonly string[]): number[] {
    return columns.flatMap((column) => slotsOfColumn(this.slots, column));
  }

  /** The column's slots, with those of every column that is an alternative to it. */
  alternativesOf(column: string): number[] {
    const groups = ALTERNATIVE_KINDS.flatMap((kind) => fieldGroups(this.settings.fields, [kind])).map((group) =>
      columnsOf(group),
    );
    return this.slotsOf(groups.find((columns) => columns.includes(column)) ?? [column]);
  }

  derive(make: Derivation, from: readonly number[]): number {
    if (from.length === 1 && (make === "join" || make === "first")) return from[0];
    return this.slots.push({ make, from }) - 1;
  }

  compare(
    kind: ComparedKind,
    columns: readonly string[],
    slots: readonly number[],
    more: Partial<Comparison> = {},
  ): number {
    const byWords = kind === "text" && this.survey.isLongText(columns[0]);
    const isYear = kind === "number" && this.survey.holdsYears(columns[0]);
    return (
      this.comparisons.push({
        name: columns.join(" + "),
        kind,
        columns,
        slots,
        parents: [],
        byWords,
        isYear,
        ...more,
      }) - 1
    );
  }

  /** One name as a given and a family part. Columns of whole names fill in where the parts are missing. */
  addName(fields: readonly Field[]): void {
    const wholes: string[] = [];
    const parts = columnsOf(fields, "givenName", "familyName");
    const isWord = (column: string): boolean => this.survey.share(column, (value) => /[\s,]/.test(value)) < 0.2;
    const fullest = columnsOf(fields, "personName").sort((a, b) => this.survey.fill([b]) - this.survey.fill([a]));
    const inPieces = parts.length === 0 && fullest.length > 1 && fullest.every(isWord);
    for (const column of inPieces ? columnsOf(fields) : fullest) {
      const others = [...parts, ...wholes];
      if (inPieces || others.length === 0 || others.some((other) => this.survey.overlap(column, other) >= 0.5))
        wholes.push(column);
      else this.compare("personName", [column], this.slotsOf([column]));
    }
    const whole = wholes.length === 0 ? [] : [this.derive(inPieces ? "join" : "first", this.slotsOf(wholes))];
    const part = (kind: FieldKind, make: Derivation): number[] => {
      const own = this.slotsOf(columnsOf(fields, kind));
      return own.length === 0 && whole.length === 0
        ? []
        : [whole.length === 0 ? this.derive("join", own) : this.derive(make, [...whole, ...own])];
    };
    const halves = [
      ["givenName", part("givenName", "givenPart"), "given name"],
      ["familyName", part("familyName", "familyPart"), "family name"],
    ] as const;
    const first = this.comparisons.length;
    for (const [index, [kind, slots, label]] of halves.entries()) {
      if (slots.length === 0) continue;
      const own = columnsOf(fields, kind);
      const name = own.length > 0 ? own.join(" + ") : `${wholes[0]} (${label})`;
      this.compare(kind, [...own, ...wholes], slots, {
        name,
        swapsWith: halves[1 - index][1].length > 0 ? first + 1 - index : undefined,
      });
    }
    const suffixes = [...wholes, ...columnsOf(fields, "familyName")].map(
      (column) => this.slots.push({ make: "generation", column }) - 1,
    );
    if (suffixes.length > 0) this.generations.push(this.derive("first", suffixes));
  }

  /** One address as a chain from street to region, in which each part is judged given the finer ones. */
  addAddress(fields: readonly Field[]): void {
    const finer: number[] = [];
    for (const kind of ADDRESS_KINDS) {
      const columns = columnsOf(fields, kind);
      if (columns.length === 0) continue;
      finer.unshift(
        this.compare(kind, columns, [this.derive(kind === "address" ? "join" : "first", this.slotsOf(columns))], {
          parents: [...finer],
        }),
      );
    }
  }

  /** Finds three neighbouring number columns that hold a year, a month and a day, and compares them as a date. */
  addSplitDate(numbers: readonly string[]): string[] {
    const { survey } = this;
    for (let at = 0; at + 3 <= numbers.length; at++) {
      const three = numbers.slice(at, at + 3);
      const year = three.find((column) => survey.holdsYears(column));
      const day = three.find(
        (column) => survey.shareWithin(column, 1, 31) > 0.9 && survey.shareWithin(column, 13, 31) > 0.3,
      );
      const month = three.find(
        (column) => survey.shareWithin(column, 1, 12) > 0.9 && survey.shareWithin(column, 7, 12) > 0.25,
      );
      if (year === undefined || month === undefined || day === undefined) continue;
      this.compare("date", three, [this.derive("date", this.slotsOf([year, month, day]))]);
      return three;
    }
    return [];
  }

  /** One comparison a column, except that columns of one kind that no record has together are one thing renamed. */
  addOthers(fields: readonly Field[]): void {
    const sets: Field[][] = [];
    for (const field of fields) {
      const completes = (set: Field[]): boolean => {
        const [before, own, together] = [columnsOf(set), [field.column], columnsOf([...set, field])].map((columns) =>
          this.survey.fill(columns),
        );
        return (
          set[0].kind === field.kind &&
          set[0].group === field.group &&
          together > 0.8 &&
          before + own - together < 1e-9 &&
          own > 0
        );
      };
      const set = sets.find(completes);
      if (set) set.push(field);
      else sets.push([field]);
    }
    for (const set of sets)
      this.compare(set[0].kind, columnsOf(set), [this.derive("first", this.slotsOf(columnsOf(set)))]);
  }

  addLearned(subject: Layout["subject"]): void {
    const { fields } = this.settings;
    const isOwnName = (field: Field): boolean =>
      NAME_KINDS.includes(field.kind) && (subject === "person" || field.kind !== "personName");
    for (const group of fieldGroups(fields.filter(isOwnName), NAME_KINDS)) this.addName(group);
    for (const group of fieldGroups(fields, ADDRESS_KINDS)) this.addAddress(group);
    for (const group of ALTERNATIVE_KINDS.flatMap((kind) => fieldGroups(fields, [kind]))) {
      this.compare(group[0].kind, columnsOf(group), this.slotsOf(columnsOf(group)));
    }
    const dated = this.addSplitDate(columnsOf(fields, "number"));
    const grouped = [...ADDRESS_KINDS, ...ALTERNATIVE_KINDS];
    this.addOthers(
      fields.filter((field) => !isOwnName(field) && !grouped.includes(field.kind) && !dated.includes(field.column)),
    );
    const texts = columnsOf(fields, "text");
    if (
      subject === "thing" &&
      texts.some((column) => this.survey.share(column, (value) => MODEL_CODE.test(value)) > 0.25)
    ) {
      const short = texts.filter((column) => !this.survey.isLongText(column));
      const columns = short.length === 0 ? texts : short;
      this.compare("modelCode", columns, [this.derive("modelCodes", this.slotsOf(columns))], { name: "model codes" });
    }
  }

  /** Similarity scoring takes the fields as they are. */
  addPlain(): void {
    const { fields } = this.settings;
    const sets = [
      ...fields.filter((field) => !ALTERNATIVE_KINDS.includes(field.kind)).map((field) => [field]),
      ...ALTERNATIVE_KINDS.flatMap((kind) => fieldGroups(fields, [kind])),
    ];
    for (const set of sets) this.compare(set[0].kind, columnsOf(set), this.slotsOf(columnsOf(set)));
  }
}

/** Decides, from the field kinds and a look at the values, which things are compared and which columns hold each. */
export function planLayout(batch: RecordBatch, settings: MatchSettings): Layout {
  const survey = new ColumnSurvey(batch);
  const planner = new Planner(survey, settings);
  const { subject, title } = findSubject(settings.fields, survey);
  if (settings.scoring === "learned") planner.addLearned(subject);
  else planner.addPlain();
  const mustAgree = settings.mustAgree.map((column) => ({ column, slot: planner.slotsOf([column])[0] }));
  return {
    slots: planner.slots,
    comparisons: planner.comparisons,
    exact: settings.exact.map((columns) => columns.map((column) => planner.alternativesOf(column))),
    mustAgree: [...mustAgree, ...planner.generations.map((slot) => ({ slot }))],
    subject,
    title: planner.comparisons.findIndex(({ columns }) => title !== undefined && columns.includes(title)),
  };
}
