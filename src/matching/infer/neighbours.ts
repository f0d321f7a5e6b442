import type { FieldKind } from "../../core/field-kinds.js";
import { NAME_KINDS } from "../records/layout.js";
import type { Guess } from "./classify.js";

/** Among the rows that have both, the share in which the first column's value passes `test` against the second's. */
function shareOfRows(one: Guess, other: Guess | undefined, test: (value: string, beside: string) => boolean): number {
  const results = one.column.values.flatMap((value, row) => {
    const beside = other?.column.values[row];
    return value && beside ? [test(value.toLowerCase(), beside.toLowerCase())] : [];
  });
  return results.filter(Boolean).length / Math.max(1, results.length);
}

function shareInEmail(guess: Guess, email: Guess | undefined): number {
  return shareOfRows(guess, email, (value, address) => {
    const word = value.slice(value.lastIndexOf(" ") + 1);
    return word.length > 2 && address.split("@")[0].includes(word);
  });
}

/** Words of no known kind, or of one that the header left open. */
const isOpen = (guess: Guess | undefined): guess is Guess =>
  guess !== undefined &&
  (guess.meaning === "name" || (!guess.meaning && guess.kind === "text")) &&
  guess.profile.share("hasDigit") < 0.2;

type NameKind = "givenName" | "familyName" | "personName";

function settle(guess: Guess, kind: NameKind): void {
  guess.kind = kind;
  guess.meaning = kind === "personName" ? "person" : kind;
}

/** What part of a person's name an open column holds, going by the rest of its table. */
function nameKindOf(guess: Guess, guesses: readonly Guess[]): NameKind | undefined {
  const { profile } = guess;
  const at = guesses.indexOf(guess);
  const [before, after] = [guesses[at - 1], guesses[at + 1]];
  const known = NAME_KINDS.filter((kind) => guesses.some((other) => other.kind === kind && !isOpen(other)));
  const email = guesses.find(({ kind }) => kind === "email");
  const seemsName = (one: Guess): boolean => one.meaning === "name" || shareInEmail(one, email) >= 0.15;
  const isHalf = profile.share("oneWord") >= 0.5;

  // In many languages one word means a whole name, or whichever half the other column does not hold.
  const halves = known.filter((kind) => kind !== "personName");
  if (isHalf && halves.length === 1 && (seemsName(guess) || [before?.kind, after?.kind].includes(halves[0]))) {
    return halves[0] === "givenName" ? "familyName" : "givenName";
  }
  if (known.length > 0) return undefined;

  const isPersonal = guesses.some((one) => one.meaning === "birth" || one.meaning === "sex" || one.profile.is("sex"));
  const startsPair = isHalf && isOpen(after) && after.profile.is("oneWord");
  if (startsPair && (isPersonal || seemsName(guess) || seemsName(after))) {
    return after.profile.givenNames > profile.givenNames + 0.1 ? "familyName" : "givenName";
  }
  const mayBeWhole = profile.share("organisation") < 0.1 && (guess.meaning === "name" || profile.is("fewWords"));
  return mayBeWhole && (isPersonal || (!isHalf && shareInEmail(guess, email) >= 0.3)) ? "personName" : undefined;
}

function findNames(guesses: readonly Guess[]): void {
  for (const guess of guesses.filter(isOpen)) {
    const kind = nameKindOf(guess, guesses);
    if (kind) settle(guess, kind);
  }
}

/** A column that mostly holds another's half of a name, and more, holds whole names, whatever its header says. */
function findWholeNames(guesses: readonly Guess[]): void {
  const halves = guesses.filter(({ kind }) => kind === "givenName" || kind === "familyName");
  const holds = (value: string, half: string): boolean => value !== half && value.split(/[\s,]+/).includes(half);
  for (const guess of guesses.filter((each) => isOpen(each) || halves.includes(each))) {
    const isWhole =
      guess.profile.meanWords < 6 &&
      halves.some((half) => half.kind !== guess.kind && shareOfRows(guess, half, holds) >= 0.5);
    if (isWhole) settle(guess, "personName");
  }
}

/** Where no column names the entity, the fullest column of a few plain words is taken to. */
function findSoleName(guesses: readonly Guess[]): void {
  const namesIt = ({ kind, meaning }: Guess): boolean =>
    meaning === "thing" || meaning === "name" || [...NAME_KINDS, "orgName"].some((each) => each === kind);
  if (guesses.some(namesIt)) return;
  const variety = ({ profile }: Guess): number => profile.distinct.size;
  const [best] = guesses
    .filter((guess) => isOpen(guess) && guess.profile.meanWords <= 4 && guess.profile.fill >= 0.9)
    .sort((a, b) => variety(b) - variety(a));
  if (best) best.kind = "orgName";
}

/** The parts of an address stand side by side, so a postcode or a town that says nothing itself is known by its place. */
function findAddressParts(guesses: readonly Guess[]): void {
  const has = (kind: FieldKind): boolean => guesses.some((guess) => guess.kind === kind);
  const street = guesses.findLastIndex(({ kind }) => kind === "address");
  if (street < 0) return;
  for (const guess of guesses.slice(street + 1, street + 4).filter(({ meaning }) => !meaning)) {
    const { kind, profile } = guess;
    const isWords = (kind === "text" || kind === "category") && profile.share("hasDigit") < 0.2;
    if (!has("postcode") && profile.is("shortDigits") && kind !== undefined) guess.kind = "postcode";
    else if (!has("city") && isWords && profile.meanLength > 4 && profile.meanWords < 3) guess.kind = "city";
  }
}

/** Settles the columns of one table that only the others can tell apart. */
export function readNeighbours(guesses: readonly Guess[]): void {
  findNames(guesses);
  findWholeNames(guesses);
  findAddressParts(guesses);
  findSoleName(guesses);
}
