import type { FieldKind } from "../../core/field-kinds.js";
import { foldName } from "../../core/table.js";
import type { Guess } from "./classify.js";
import { squeezed } from "./profile.js";

/** One column of the stacked tables, with the column that each table brings to it. */
export interface CommonColumn {
  readonly name: string;
  readonly parts: Map<number, Guess>;
}

/** Kinds that say too little for two columns to be taken as one on their strength alone. */
const VAGUE_KINDS: readonly (FieldKind | undefined)[] = ["text", "number", "category", "identifier", "date"];

/** Two such columns hold the same thing whatever their values are. */
const SOLE_MEANINGS: readonly Guess["meaning"][] = ["birth", "sex", "country"];
/** Such a column is not the main one of its kind, so it is joined only to its like. */
const SIDE_MEANINGS: readonly Guess["meaning"][] = ["fax", "middleName", "houseNumber", "birthPlace", "note"];

const isWording = ({ kind }: Guess): boolean => kind === "text" || kind === "orgName" || kind === "personName";

/** For columns whose kind does not settle it: how alike their values are, where 1 is alike enough. */
function likeness(one: Guess, other: Guess): number {
  const overlap = one.profile.overlap(other.profile);
  const lengths = [one.profile.meanLength, other.profile.meanLength];
  const alikeInLength = Math.min(...lengths) / Math.max(1, ...lengths);
  if (isWording(one)) {
    const sharedWords = Math.min(one.profile.wordsIn(other.profile), other.profile.wordsIn(one.profile));
    const bothNameIt = [one, other].every(({ meaning }) => meaning === "thing" || meaning === "name");
    return sharedWords >= 0.3 || (bothNameIt && alikeInLength >= 0.5) ? 1 + sharedWords * alikeInLength + overlap : 0;
  }
  // Samples of large tables hardly overlap, so two tax numbers, or `isbn` and `isbn_13`, go by their headers.
  const [header, otherHeader] = [one, other].map(({ column }) => squeezed(column.name));
  const isNamedAlike = header.includes(otherHeader) || otherHeader.includes(header);
  const isSameCode =
    one.meaning === other.meaning && (one.meaning === "taxId" || (one.meaning === "naturalId" && isNamedAlike));
  if (isSameCode && alikeInLength >= 0.75) return 1 + 10 * overlap;
  // Small numbers agree by chance, and so can a few of a handful of categories.
  if (one.kind === "number" && Math.min(...lengths) < 4) return 0;
  return overlap * (one.kind === "category" || one.kind === "number" ? 1.5 : 10);
}

/** How sure it is that two columns of different tables hold the same thing. Below 1, they are left apart. */
function affinity(one: Guess, other: Guess): number {
  if (squeezed(one.column.name) === squeezed(other.column.name)) return 10;
  if (one.kind === undefined || (one.role && other.role && one.role !== other.role)) return 0;
  // Lists stacked with single values would turn into text.
  if ((one.column.type === "json") !== (other.column.type === "json")) return 0;
  const meanTheSame = one.meaning === other.meaning;
  if (!meanTheSame && [one, other].some(({ meaning }) => SIDE_MEANINGS.includes(meaning))) return 0;
  // Firms are often named after people, so shared words do not overrule a header that says which these are.
  const isSettled = [one, other].every(({ meaning }) => meaning === "organisation" || meaning === "person");
  if (one.kind !== other.kind) return !isSettled && isWording(one) && isWording(other) ? likeness(one, other) : 0;
  if (VAGUE_KINDS.includes(one.kind) && !(meanTheSame && SOLE_MEANINGS.includes(one.meaning)))
    return likeness(one, other);
  return (meanTheSame ? 2 : 1) + (one.role === other.role ? 0.2 : 0) + one.profile.overlap(other.profile);
}

/** Matches each table's columns with those of the tables before it: by name, then by meaning, the surest first. */
export function alignColumns(tables: readonly (readonly Guess[])[]): CommonColumn[] {
  const common: CommonColumn[] = [];
  const named = (name: string): CommonColumn | undefined =>
    common.find(({ parts }) => [...parts.values()].some(({ column }) => foldName(column.name) === foldName(name)));
  for (const [table, guesses] of tables.entries()) {
    const placed = new Set<Guess>();
    const place = (guess: Guess, column: CommonColumn | undefined): void => {
      if (!column || placed.has(guess) || column.parts.has(table)) return;
      column.parts.set(table, guess);
      placed.add(guess);
    };
    for (const guess of guesses)
      place(
        guess,
        common.find(({ name }) => foldName(name) === foldName(guess.column.name)),
      );
    for (const guess of guesses) place(guess, named(guess.column.name));
    const vacant = common.filter(({ parts }) => !parts.has(table));
    const offers = guesses
      .filter((guess) => !placed.has(guess))
      .flatMap((guess) =>
        vacant.map((column) => ({
          guess,
          column,
          sureness: Math.max(...[...column.parts.values()].map((part) => affinity(part, guess))),
        })),
      );
    for (const { guess, column } of offers
      .filter(({ sureness }) => sureness >= 1)
      .sort((a, b) => b.sureness - a.sureness))
      place(guess, column);
    for (const guess of guesses.filter((each) => !placed.has(each)))
      common.push({ name: guess.column.name, parts: new Map([[table, guess]]) });
  }
  return common;
}
