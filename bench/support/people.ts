import { join } from "node:path";
import type { Person } from "../../src/app/demo/people.js";
import { Random } from "../../src/app/demo/random.js";
import type { FieldKind } from "../../src/core/field-kinds.js";
import { cachedFolder } from "./folders.js";
import { writeLines } from "./write-lines.js";

export const PEOPLE_FIELDS: Record<string, FieldKind> = {
  first_name: "givenName",
  last_name: "familyName",
  dob: "date",
  email: "email",
  phone: "phone",
  address: "address",
  city: "city",
  postcode: "postcode",
};

const COLUMNS = ["given", "family", "born", "email", "phone", "street", "city", "postcode"] as const;
const GAPS = { given: 0.01, family: 0.01, born: 0.15, email: 0.2, phone: 0.25, street: 0.1, city: 0.05, postcode: 0.1 };
const STAND_INS: Partial<Person> = { born: "1900-01-01", email: "unknown@example.com", phone: "9995550100" };

/** Makes up people whose names and places are as unevenly common as real ones. */
class Population {
  readonly #random: Random;
  readonly #given: string[];
  readonly #family: string[];
  readonly #streets: string[];
  readonly #towns: string[];

  constructor(random: Random) {
    this.#random = random;
    const syllable = (): string =>
      random.pick([..."bcdfghjklmnprstvwz"]) + random.pick([..."aaeeiiou"]) + random.pick([..."lnrs", "", "", ""]);
    const words = (count: number, longest: number): string[] =>
      Array.from({ length: count }, () =>
        Array.from({ length: random.between(2, longest) }, syllable)
          .join("")
          .replace(/^./, (first) => first.toUpperCase()),
      );
    [this.#given, this.#family, this.#streets, this.#towns] = [
      words(5000, 3),
      words(100_000, 4),
      words(30_000, 3),
      words(2500, 4),
    ];
  }

  /** A place in the list, where the first few are far more likely than the rest. */
  #rank({ length }: readonly string[]): number {
    return Math.floor(10 * (length / 10 + 1) ** this.#random.fraction()) - 10;
  }

  #common(list: readonly string[]): string {
    return list[this.#rank(list)];
  }

  #home(): Pick<Person, "street" | "city" | "postcode"> {
    const random = this.#random;
    const town = this.#rank(this.#towns);
    const street = `${random.between(1, 350)} ${this.#common(this.#streets)} ${random.pick(["Street", "Road", "Avenue", "Court"])}`;
    return { street, city: this.#towns[town], postcode: String(10_000 + town * 35 + random.between(0, 34)) };
  }

  #email({ given, family }: Pick<Person, "given" | "family">): string {
    const random = this.#random;
    const name = random.pick([`${given}_${family}`, `${family}${given[0]}`, `${given}${random.digits(2)}`]);
    return `${name}${random.between(1, 999)}@example.${random.pick(["com", "net", "org"])}`.toLowerCase();
  }

  #phone(): string {
    return `${this.#random.between(201, 989)}${this.#random.between(200, 999)}${this.#random.digits(4)}`;
  }

  /** Someone new, or a relative of `before` who may be their twin or their namesake. */
  person(before?: Person): Person {
    const random = this.#random;
    const name = { given: this.#common(this.#given), family: before?.family ?? this.#common(this.#family) };
    const own = { ...name, born: random.date(1938, 2006), email: this.#email(name), phone: this.#phone() };
    if (!before) return { ...own, ...this.#home() };
    const alike = random.chance(0.06) && random.pick([{ born: before.born }, { given: before.given }]);
    return {
      ...before,
      ...own,
      ...alike,
      ...(random.chance(0.3) && { phone: before.phone }),
      ...(random.chance(0.08) && { email: before.email }),
    };
  }

  /** The person as they are entered another time. */
  again(person: Person): Person {
    const random = this.#random;
    const entry = { ...person, ...(random.chance(0.12) && this.#home()) };
    if (random.chance(0.03)) entry.family = this.#common(this.#family);
    if (random.chance(0.2)) entry.email = this.#email(entry);
    if (random.chance(0.15)) entry.phone = this.#phone();
    if (random.chance(0.05))
      entry.born = random.pick([
        random.date(2000, 2000).replace("2000", entry.born.slice(0, 4)),
        `${entry.born.slice(0, 3)}${random.digits(1)}${entry.born.slice(4)}`,
      ]);
    for (const field of ["given", "family", "street"] as const)
      if (random.chance(0.15)) entry[field] = random.mistype(entry[field]);
    if (random.chance(0.05)) entry.email = random.mistype(entry.email);
    if (random.chance(0.04)) entry.phone = random.mistype(entry.phone, "0123456789");
    if (random.chance(0.04)) entry.given = entry.given[0];
    if (random.chance(0.3))
      entry.street = entry.street.replace(" Street", " St").replace(" Road", " Rd").replace(" Court", " Ct");
    return random.chance(0.03) ? { ...entry, given: entry.family, family: entry.given } : entry;
  }
}

/** Records in random order, each as its entity and a CSV line of the columns of `PEOPLE_FIELDS`. */
export function makePeople(rows: number, seed: number, repeats: number): { entity: number; line: string }[] {
  const random = new Random(seed);
  const population = new Population(random);
  const cell = (person: Person, column: keyof Person): string => {
    if (random.chance(GAPS[column])) return "";
    return (random.chance(0.005) && STAND_INS[column]) || person[column];
  };
  const records: { entity: number; line: string }[] = [];
  let person: Person | undefined;
  for (let entity = 1; records.length < rows; entity++) {
    person = population.person(random.chance(0.25) ? person : undefined);
    for (let entry = person; records.length < rows; entry = population.again(person)) {
      records.push({ entity, line: COLUMNS.map((column) => cell(entry, column)).join() });
      if (!random.chance(repeats)) break;
    }
  }
  random.shuffle(records);
  return records;
}

/**
 * A folder with `records.csv` (`id` and the columns of `PEOPLE_FIELDS`) and `truth.csv` (`id`, `entity`).
 * It has households, twins, namesakes, moves, slips and placeholders. `repeats` is the chance of one more record.
 */
export function peopleWorkload(rows: number, seed: number = 1, repeats: number = 0.4): string {
  return cachedFolder(`people-${rows}-${seed}-${repeats}`, (folder) => {
    const records = makePeople(rows, seed, repeats);
    writeLines(
      join(folder, "records.csv"),
      `id,${Object.keys(PEOPLE_FIELDS).join()}`,
      rows,
      (at) => `${at + 1},${records[at].line}`,
    );
    writeLines(join(folder, "truth.csv"), "id,entity", rows, (at) => `${at + 1},${records[at].entity}`);
  });
}
