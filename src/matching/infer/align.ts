import type { FieldKind } from "../../core/field-kinds.js";
import { foldName } from "../../core/table.js";
import type { Guess } from "./classify.js";

/** One column of the stacked tables, with the column that each table brings to it. */
export interface CommonColumn {
  readonly name: string;
  readonly parts: Map<number, Guess>;
}

/** Kinds that say too little for two columns to be taken as one on their strength alone. */
const VAGUE_KINDS: readonly (FieldKind | undefined)[] = ["text", "number", "category", "identifier", "date"];
const PHONES = ["phone", "mobile", undefined];

const squeezed = (name: string): string => foldName(name).replace(/[^\p{L}\d]/gu, "");

/** How sure it is that two columns of different tables hold the same thing. Below 1, they are left apart. */
function affinity(one: Guess, other: Guess): number {
  if (squeezed(one.column.name) === squeezed(other.column.name)) return 10;
  if (one.kind === undefined || (one.role && other.role && one.role !== other.role)) return 0;
  const overlap = one.profile.overlap(other.profile);
  const isName = ({ kind }: Guess): boolean => kind === "text" || kind === "orgName" || kind === "personName";
  const sameRole = one.role === other.role ? 0.2 : 0;
  if (one.kind !== other.kind) return isName(one) && isName(other) ? 5 * overlap : 0;
  if (!VAGUE_KINDS.includes(one.kind)) {
    if (one.meaning === other.meaning) return 2 + sameRole + overlap;
    const isSpecial = ({ meaning }: Guess): boolean =>
      ["fax", "middleName", "houseNumber", "birthPlace"].includes(meaning ?? "");
    const bothPhones = PHONES.includes(one.meaning) && PHONES.includes(other.meaning);
    return bothPhones || !(isSpecial(one) || isSpecial(other)) ? 1 + sameRole + overlap : 0;
  }
  const lengths = [one.profile.meanLength, other.profile.meanLength];
  const alikeInLength = Math.min(...lengths) / Math.max(1, ...lengths);
  if (one.meaning && one.meaning === other.meaning && ["birth", "sex", "country"].includes(one.meaning))
    return 2 + overlap;
  if (one.kind === "text")
    return [one, other].every(({ meaning }) => meaning === "thing" || meaning === "name")
      ? 0.5 + alikeInLength + overlap
      : 5 * overlap;
  // Small numbers and short codes agree by chance.
  const isTelling = one.kind !== "number" || Math.min(...lengths) >= 4;
  return isTelling ? overlap * (one.kind === "category" || one.kind === "number" ? 2 : 10) : 0;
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
