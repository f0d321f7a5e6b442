import { csvText } from "./csv-text.js";
import { emailAddress, home, makePeople, type Person, phoneNumber, withoutAccents } from "./people.js";
import type { Random } from "./random.js";

const PEOPLE = 700;

const NICKNAMES: Readonly<Record<string, string>> = {
  Alexander: "Alex",
  Benjamin: "Ben",
  Christopher: "Chris",
  Elizabeth: "Liz",
  James: "Jim",
  Margaret: "Maggie",
  Michael: "Mike",
  Robert: "Bob",
  William: "Bill",
};

/** A person as one more system knows them: out of date, mistyped, and with gaps. */
function asEntered(person: Person, random: Random): Person {
  const entered = { ...person, ...(random.chance(0.12) && home(random)) };
  if (random.chance(0.4)) entered.given = NICKNAMES[person.given] ?? withoutAccents(person.given);
  if (random.chance(0.1)) entered.given = random.mistype(entered.given);
  if (random.chance(0.12)) entered.family = random.mistype(entered.family);
  if (random.chance(0.2)) entered.email = emailAddress(person, random);
  if (random.chance(0.12)) entered.phone = phoneNumber(random);
  for (const field of ["email", "phone", "born", "street"] as const) if (random.chance(0.2)) entered[field] = "";
  return entered;
}

const spellPhone = (phone: string, layout: string): string => phone.replace(/(...)(...)(....)/, layout);

/** The same customers in three systems, each with its own column names, spellings and file format. */
export function customerFiles(random: Random): { files: Record<string, string>; shopAccounts: string[] } {
  const people = makePeople(PEOPLE, random);
  const knownTo = (share: number, twice: number): Person[] => {
    const known = people.filter(() => random.chance(share));
    const again = known.filter(() => random.chance(twice));
    return random.shuffle([...known, ...again].map((person) => asEntered(person, random)));
  };

  const crm = knownTo(0.75, 0.06).map((person, at) => ({
    id: at + 1,
    first_name: person.given,
    last_name: person.family,
    email: person.email || (random.chance(0.4) ? "none@example.com" : ""),
    phone: spellPhone(person.phone, "($1) $2-$3"),
    born: person.born,
    street: person.street,
    city: person.city,
    postcode: person.postcode,
    updated: random.date(2023, 2025),
  }));
  const shop = knownTo(0.6, 0.1).map((person, at) => ({
    account: `W${5001 + at}`,
    name: { first: person.given, last: person.family },
    mail: person.email || null,
    mobile: spellPhone(person.phone, "+1 $1 $2 $3") || null,
    address: { line: person.street.replace("Street", "St").replace("Avenue", "Ave") || null, zip: person.postcode },
    lastSeen: random.date(2025, 2026),
  }));
  const billing = knownTo(0.4, 0).map((person, at) => ({
    "Debtor No": String(at + 1).padStart(5, "0"),
    Forename: withoutAccents(person.given).toUpperCase(),
    Surname: withoutAccents(person.family).toUpperCase(),
    "Date of Birth": person.born.split("-").reverse().join("."),
    Telephone: spellPhone(person.phone, "$1.$2.$3"),
    Town: person.city.toUpperCase(),
    ZIP: person.postcode,
  }));
  return {
    files: {
      "data/crm.csv": csvText(crm),
      "data/shop.json": JSON.stringify(shop, null, 1),
      "data/billing.csv": `Debtors export\n\n${csvText(billing, ";")}`,
    },
    shopAccounts: shop.map(({ account }) => account),
  };
}
