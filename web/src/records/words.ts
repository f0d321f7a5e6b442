import type { StepOverview, Values } from "../../../src/app/project/results.js";
import type { FieldKind } from "../../../src/core/field-kinds.js";
import { capitalised } from "../ui/format.js";

const NAME_KINDS: readonly (readonly FieldKind[])[] = [["givenName", "familyName"], ["personName"], ["orgName"]];

/** A column's name as a label: `first_name` is "First name". */
export function labelOf(column: string): string {
  return capitalised(column.replace(/_+/g, " ").trim() || column);
}

/** What to call a record or an entity: its name, or else its first compared value. */
export function titleOf(values: Values, { fields }: StepOverview): string {
  const ofKind = (kind: FieldKind): string | null | undefined =>
    fields.flatMap((field) => (field.kind === kind ? [values[field.column]] : [])).find(Boolean);
  const names = NAME_KINDS.map((kinds) => kinds.map(ofKind).filter(Boolean).join(" "));
  return [...names, ...fields.map(({ column }) => values[column])].find(Boolean) ?? "Unnamed";
}

/** The compared columns first. */
export function columnsOf({ fields, columns }: StepOverview): string[] {
  return [...new Set([...fields.map(({ column }) => column), ...columns])];
}

export function entityPath(reference: string): string {
  return `/entities/${encodeURIComponent(reference)}`;
}

/** The compared columns that a title does not show. */
export function detailColumnsOf({ fields }: StepOverview): string[] {
  return fields.filter(({ kind }) => !NAME_KINDS.flat().includes(kind)).map(({ column }) => column);
}

/** Enough on one line to tell namesakes apart. */
export function detailsOf(values: Values, step: StepOverview): string {
  return detailColumnsOf(step)
    .flatMap((column) => values[column] || [])
    .join(" · ");
}
