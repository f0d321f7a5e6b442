import type { Field, FieldKind } from "../../core/field-kinds.js";
import { type ComparedKind, KINDS } from "../kinds.js";

/** One normalised value of each record: read from a column, or derived from earlier slots. */
export type Slot =
  | {
      readonly make: "column";
      readonly column: string;
      readonly kind: FieldKind;
      readonly dayFirst: boolean;
      /** The column has umlauts, which other records may spell with an `e`. */
      readonly umlauts: boolean;
      /** Which alternative of the cell, in a column that holds JSON arrays. */
      readonly item?: number;
    }
  | { readonly make: "generation"; readonly column: string }
  | { readonly make: Derivation; readonly from: readonly number[] };

export type Derivation = "join" | "first" | "givenPart" | "familyPart" | "date" | "modelCodes";

/** One thing that two records can agree on, however many columns hold it. */
export interface Comparison {
  readonly name: string;
  readonly kind: ComparedKind;
  readonly columns: readonly string[];
  /** Alternatives: any one may match any other. */
  readonly slots: readonly number[];
  /** For a given or family name, the comparison of the other part, with which it may be swapped. */
  readonly swapsWith?: number;
  /** Comparisons that go far to settle this one, as a street does a postcode. The first that both records have counts. */
  readonly parents: readonly number[];
  /** Long text is compared by words, and short text by runs of characters. */
  readonly byWords?: boolean;
  /** Its numbers are years. */
  readonly isYear?: boolean;
}

/** How raw columns become the values that are compared. */
export interface Layout {
  readonly slots: readonly Slot[];
  readonly comparisons: readonly Comparison[];
  /** For each exact key, and each column of it, the slots of its alternatives. */
  readonly exact: readonly (readonly (readonly number[])[])[];
  /** Slots in which one entity never holds two values. Those without a column are a name's generation. */
  readonly mustAgree: readonly { readonly slot: number; readonly column?: string }[];
  /** What the records describe, which decides how two of them can be related without being the same. */
  readonly subject: "person" | "organisation" | "thing";
  /** The comparison that names an organisation or a thing, or -1. */
  readonly title: number;
}

export const NAME_KINDS: readonly FieldKind[] = ["givenName", "familyName", "personName"];
/** From the finest part to the coarsest. */
export const ADDRESS_KINDS: readonly FieldKind[] = ["address", "postcode", "city", "region"];

/** The fields of the given kinds, by `group`. */
export function fieldGroups(fields: readonly Field[], kinds: readonly FieldKind[]): Field[][] {
  const chosen = fields.filter((field) => kinds.includes(field.kind));
  return [...new Set(chosen.map((field) => field.group))].map((group) =>
    chosen.filter((field) => field.group === group),
  );
}

/** The sets of two or more columns that hold one name or one address. */
export function columnGroups(fields: readonly Field[]): string[][] {
  return [...fieldGroups(fields, NAME_KINDS), ...fieldGroups(fields, ADDRESS_KINDS)]
    .filter((group) => group.length > 1)
    .map((group) => group.map((field) => field.column));
}

/** The slots read straight from a column. */
export function slotsOfColumn(slots: readonly Slot[], column: string): number[] {
  return slots.flatMap((slot, index) => (slot.make === "column" && slot.column === column ? [index] : []));
}

/** Whether no other comparison could bear this one out or contradict it. */
export function standsAlone({ comparisons }: Layout, index: number): boolean {
  return comparisons.every(
    ({ kind }, other) => other === index || kind === "modelCode" || KINDS[kind].reach === "broad",
  );
}

/** Whether a value that repeats in this comparison is more likely one entity repeated than a coincidence. */
export function isIdentifying(layout: Layout, index: number): boolean {
  const { kind } = layout.comparisons[index];
  if (index === layout.title) return layout.subject === "organisation" || standsAlone(layout, index);
  return KINDS[kind].reach === "unique" || (kind === "address" && standsAlone(layout, index));
}
