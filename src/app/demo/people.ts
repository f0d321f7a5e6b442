import type { Random } from "./random.js";

export interface Person {
  given: string;
  family: string;
  born: string;
  email: string;
  /** Ten digits. */
  phone: string;
  street: string;
  city: string;
  postcode: string;
}

const words = (text: string): string[] => text.split(" ");

const GIVEN_NAMES = words(
  "Aisha Alexander Amara Andrés Anika Benjamin Camille Catherine Chidi Christopher Daniel Deepa Elena Elizabeth Emeka " +
    "Farah Felix Grace Hana Hugo Imran Ingrid James Jennifer Joaquín Jonas Kenji Laila Leon Lucía Margaret Mateo Mei " +
    "Michael Nadia Nikhil Noor Olga Omar Patricia Priya Rafael Renée Robert Samuel Sofia Tariq Thomas William Yara Zoë",
);
const FAMILY_NAMES = words(
  "Abara Adler Almeida Bakker Banerjee Bergström Brennan Castillo Chowdhury Dalton Delacroix Dimitrov Eriksen Farouk " +
    "Fischer Gallagher García Haddad Hartley Ibarra Iwasaki Jansen Kaplan Kowalczyk Laurent Lindqvist MacLeod Mensah " +
    "Moreau Müller Nakamura Navarro Nguyen Novak O'Connell Okafor Osei Park Petrov Quinlan Rahman Ramírez Rossi Sandoval " +
    "Schneider Silva Sørensen Tanaka Thornton Usman Vargas Varma Walsh Whitaker Xiong Yamada Yilmaz Zamora Zhang Ziegler",
);
const STREET_NAMES = words(
  "Alder Birch Canal Chapel Harbor Juniper Lantern Maple Meadow Mill Orchard Quarry Ridge Willow",
);
const STREET_KINDS = words("Street Avenue Road Lane Drive");
const CITIES = words("Ashford Brookhaven Clearwater Eastwick Fairmont Kingsport Lakewood Millbrook Oakridge Westfield");
/** Domains and phone numbers that are set aside for examples, and reach nobody. */
const DOMAINS = words("example.com example.org example.net");

export const personName = (random: Random): string => `${random.pick(GIVEN_NAMES)} ${random.pick(FAMILY_NAMES)}`;
export const phoneNumber = (random: Random): string => `${random.between(201, 989)}55501${random.digits(2)}`;

export function withoutAccents(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").replace("ø", "o");
}

export function emailAddress({ given, family }: Pick<Person, "given" | "family">, random: Random): string {
  const name = random.pick([`${given}.${family}`, `${given[0]}${family}`, `${family}.${given[0]}`]);
  return `${withoutAccents(name).replace("'", "")}${random.between(1, 99)}@${random.pick(DOMAINS)}`.toLowerCase();
}

export function home(random: Random): Pick<Person, "street" | "city" | "postcode"> {
  const city = random.between(0, CITIES.length - 1);
  return {
    street: `${random.between(1, 240)} ${random.pick(STREET_NAMES)} ${random.pick(STREET_KINDS)}`,
    city: CITIES[city],
    postcode: `0${41 + city * 5}${random.between(10, 29)}`,
  };
}

/** Some people live with the one before them, and share a family name, a home and perhaps a phone. */
export function makePeople(count: number, random: Random): Person[] {
  const people: Person[] = [];
  while (people.length < count) {
    const relative = random.chance(0.15) ? people.at(-1) : undefined;
    const given = random.pick(GIVEN_NAMES.filter((name) => name !== relative?.given));
    const shared = relative ?? { family: random.pick(FAMILY_NAMES), ...home(random) };
    const phone = relative && random.chance(0.5) ? relative.phone : phoneNumber(random);
    people.push({
      ...shared,
      given,
      phone,
      born: random.date(1948, 2004),
      email: emailAddress({ ...shared, given }, random),
    });
  }
  return people;
}
