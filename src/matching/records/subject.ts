import type { Field, FieldKind } from "../../core/field-kinds.js";
import type { ColumnSurvey } from "./column-survey.js";
import { type Layout, NAME_KINDS } from "./layout.js";

const CONTACT_KINDS: readonly FieldKind[] = ["email", "phone", "address", "postcode"];
/** A column counts as well filled from this share of the fullest that could name the records. */
const WELL_FILLED = 0.75;

/** What the records describe and, unless they are people, which column names them. */
export function findSubject(
  fields: readonly Field[],
  survey: ColumnSurvey,
): { subject: Layout["subject"]; title?: string } {
  const fill = (kinds: readonly FieldKind[]): number =>
    survey.fill(fields.filter(({ kind }) => kinds.includes(kind)).map(({ column }) => column));
  const least = WELL_FILLED * Math.max(fill(NAME_KINDS), fill(["orgName"]), fill(["text"]));
  const isNamed = ({ column }: Field): number => Number(/name|title/i.test(column));
  const isLong = ({ column }: Field): number => Number(survey.isLongText(column));
  // A book has an author and a product a maker, so the column that is called a name, or else comes first, decides.
  const names = fields
    .filter(
      ({ kind }) =>
        [...NAME_KINDS, "orgName", "text"].includes(kind) &&
        fill(NAME_KINDS.includes(kind) ? NAME_KINDS : [kind]) >= least,
    )
    .sort((a, b) => isLong(a) - isLong(b) || isNamed(b) - isNamed(a));
  const hasContact = fill(CONTACT_KINDS) > 0.3;
  if (names[0]?.kind === "text" && !hasContact && fill(["givenName", "familyName"]) < least)
    return { subject: "thing", title: names[0].column };
  if (names.some(({ kind }) => NAME_KINDS.includes(kind))) return { subject: "person" };
  const title = names.find(({ kind }) => kind === "orgName") ?? names[0];
  return { subject: title === undefined ? "thing" : "organisation", title: title?.column };
}
