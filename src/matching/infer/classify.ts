import type { FieldKind } from "../../core/field-kinds.js";
import { type Meaning, meaningsOf, roleOf } from "./headers.js";
import { Profile } from "./profile.js";
import type { ColumnSample, TableSample } from "./sample.js";

/** What one column is taken for. */
export interface Guess {
  readonly column: ColumnSample;
  readonly profile: Profile;
  /** None for a column that is no evidence. */
  kind?: FieldKind;
  /** What its header says, where the values bear that out. */
  meaning?: Meaning;
  readonly role?: string;
}

/** `null` leaves the column out, and `undefined` says that its values belie the header. */
type Reading = (profile: Profile) => FieldKind | null | undefined;

/** With no values to look at, the header is believed. */
const when =
  (kind: FieldKind | null, fits: (profile: Profile) => boolean): Reading =>
  (profile) =>
    profile.values.length === 0 || fits(profile) ? kind : undefined;
const isWords = (profile: Profile): boolean =>
  profile.share("hasDigit") < 0.5 && !profile.is("email") && !profile.is("flag");
const isPhone = (profile: Profile): boolean => profile.share("digits") >= 0.5 && !profile.is("date");
const isCode = (profile: Profile): boolean =>
  profile.share("hasDigit") >= 0.5 && !profile.is("fraction") && !profile.is("flag");
const isText = (profile: Profile): boolean =>
  !(["number", "date", "email", "url", "uuid", "flag"] as const).some((shape) => profile.is(shape));

/** A column called only `name` may hold people, organisations or things. */
function kindOfName(profile: Profile): FieldKind | undefined {
  if (!isText(profile)) return undefined;
  if (profile.share("organisation") >= 0.1) return "orgName";
  if (profile.share("hasDigit") >= 0.3 || profile.meanWords > 5) return "text";
  // The names of shops and brands keep coming back to one word, such as Cafe, as people's seldom do.
  const seemsPersonal = profile.share("fewWords") >= 0.8 && profile.meanWords < 3.2 && !profile.hasStockWord;
  return profile.givenNames >= 0.2 || seemsPersonal ? "personName" : "orgName";
}

const READINGS: Record<Meaning, Reading> = {
  loadTime: () => null,
  origin: when(null, (profile) => profile.isRepetitive || profile.values.length < 20),
  email: when("email", (profile) => profile.share("email") >= 0.2),
  fax: when("phone", isPhone),
  mobile: when("phone", isPhone),
  phone: when("phone", isPhone),
  birthPlace: when("city", isWords),
  birth(profile) {
    if (profile.is("integer") && profile.meanLength <= 4) return "number";
    return when("date", (each) => each.share("hasDigit") >= 0.5)(profile);
  },
  taxId: when("identifier", isCode),
  naturalId: when("identifier", isCode),
  postcode: when("postcode", (profile) => profile.share("hasDigit") >= 0.5 && profile.meanLength <= 10),
  login: when("identifier", (profile) => profile.meanWords < 1.2 && !profile.is("email")),
  surrogate: when("identifier", (profile) => !profile.is("flag")),
  middleName: when("givenName", isWords),
  givenName: when("givenName", isWords),
  familyName: when("familyName", isWords),
  houseNumber: () => "address",
  city: when("city", isWords),
  region: when("region", isWords),
  country: () => "category",
  address: when("address", (profile) => isText(profile) && !profile.is("code")),
  sex: () => "category",
  note: when("text", isText),
  measure: when("number", (profile) => profile.is("number")),
  event: when("date", (profile) => profile.is("date")),
  organisation: when("orgName", (profile) => isText(profile) && !profile.is("code") && !profile.isRepetitive),
  thing: when("text", (profile) => isText(profile) && !profile.isRepetitive && profile.meanLength > 5),
  person: (profile) =>
    kindOfName(profile) === "orgName" && profile.share("organisation") >= 0.3
      ? "orgName"
      : when("personName", isWords)(profile),
  name: (profile) => (profile.isRepetitive && profile.distinct.size > 1 ? undefined : kindOfName(profile)),
};

/** In order: the first test that a column's values pass gives its kind. */
const BY_VALUES: readonly (readonly [FieldKind | null, (profile: Profile) => boolean])[] = [
  ["email", (profile) => profile.share("email") >= 0.5],
  [
    null,
    (profile) => profile.values.length === 0 || profile.is("flag") || (profile.is("date") && profile.is("timeOfDay")),
  ],
  ["date", (profile) => profile.is("date")],
  ["phone", (profile) => profile.share("dialled") >= 0.4],
  ["postcode", (profile) => profile.is("postcode")],
  ["identifier", (profile) => profile.is("integer") && profile.meanLength > 5 && !profile.isRepetitive],
  ["number", (profile) => profile.is("number") || profile.share("fraction") >= 0.4],
  ["category", (profile) => profile.isRepetitive || profile.is("sex")],
  ["address", (profile) => profile.share("street") >= 0.4 && profile.meanWords < 12],
  ["identifier", (profile) => profile.is("code") || profile.is("url")],
  ["orgName", (profile) => profile.share("organisation") >= 0.2 && profile.meanWords <= 6],
  ["givenName", (profile) => profile.is("oneWord") && profile.givenNames >= 0.2],
  ["personName", (profile) => profile.is("fewWords") && profile.givenNames >= 0.2],
];

/** Whether the values count up, as `17` or `C-0017` does, with no more gaps than deleted rows would leave. */
function isSequence({ values }: Profile, rows: number): boolean {
  const numbers = values.map((value) => Number(/^[a-z_#-]* ?(\d+)$/i.exec(value)?.[1]));
  return numbers.length > 0 && Math.max(...numbers) - Math.min(...numbers) < 2 * rows;
}

function isKeyLike(meanings: readonly Meaning[], profile: Profile, rows: number): boolean {
  if (meanings.includes("taxId") || meanings.includes("naturalId") || profile.is("email")) return false;
  if (meanings.includes("surrogate")) return true;
  return meanings.length === 0 && profile.fill === 1 && (profile.is("uuid") || isSequence(profile, rows));
}

/** Whether the column looks like a row number or a system's own key, which it is if its values never repeat. */
export function mayBeSurrogate(column: ColumnSample, { rows, key }: TableSample): boolean {
  if (key.includes(column.name)) return false;
  const profile = new Profile(column.values);
  return profile.distinct.size === profile.values.length && isKeyLike(meaningsOf(column.name), profile, rows);
}

function readingOf(meanings: readonly Meaning[], profile: Profile): Pick<Guess, "kind" | "meaning"> {
  for (const meaning of meanings) {
    const kind = READINGS[meaning](profile);
    if (kind !== undefined) return { meaning, kind: kind ?? undefined };
  }
  const [kind] = BY_VALUES.find(([, fits]) => fits(profile)) ?? ["text"];
  return { kind: kind ?? undefined };
}

export function classify(column: ColumnSample, table: TableSample): Guess {
  const profile = new Profile(column.values);
  const guess = { column, profile, role: roleOf(column.name) };
  if (column.type === "boolean") return guess;
  const { kind, meaning } = readingOf(meaningsOf(column.name), profile);
  // A key that is an email or a tax number belongs to the entity, so other tables can hold it too.
  const isNatural = kind === "email" || kind === "phone" || (meaning !== undefined && meaning !== "surrogate");
  const isSurrogate = table.key.includes(column.name) ? !isNatural : mayBeSurrogate(column, table) && !column.repeats;
  return isSurrogate ? { ...guess, meaning: "surrogate" } : { ...guess, kind, meaning };
}
