import { describe, expect, test } from "vitest";
import { Random } from "../../src/app/demo/random.js";
import { inferFields } from "../../src/matching/infer/infer-fields.js";
import { csv } from "../support/project.js";
import { resolved } from "./support.js";

const ROWS = 120;

/** Invented rows, so that only headers and the shapes of values can tell what a column is. */
function rowsOf(seed) {
  const random = new Random(seed);
  const word = () =>
    Array.from({ length: 3 }, () => random.pick([..."bdklmnrstv"]) + random.pick([..."aeiou"])).join("");
  return Array.from({ length: ROWS }, (_, row) => {
    const [given, family] = [word(), word()];
    return {
      given,
      family,
      whole: `${given} ${family}`,
      date: random.date(1950, 2000),
      email: `${given}.${family}@example.org`,
      digits: `7${random.digits(9)}`,
      dialled: `+44 20 ${random.digits(4)} ${random.digits(4)}`,
      street: `${random.between(1, 99)} ${word()} Road`,
      town: word(),
      zip: String(random.between(10_000, 99_999)),
      company: `${word()} ${random.pick(["Ltd", "GmbH", "Trading"])}`,
      product: `${word()} ${word()} ${random.pick([..."XZ"])}${random.digits(3)} black`,
      pub: `${word()} ${random.pick(["Arms", "Tavern", word()])}`,
      namesake: `${given} ${family} GmbH`,
      spaced: `DE ${String(7_000_000 + row * 911)}`,
      joined: `de-${String(7_000_000 + row * 911)}`,
      counter: String(row + 1),
      prefixed: `C-${1000 + row}`,
      uuid: `${random.digits(8)}-aaaa-4bbb-8ccc-${random.digits(12)}`,
      time: `${random.date(2030, 2030)}T09:${random.between(10, 59)}:00`,
      money: `${random.between(1, 900)}.${random.digits(2)}`,
      tier: random.pick(["gold", "silver"]),
    };
  });
}

/** A table from each header and the sort of value under it. */
function table(columns, { seed = 1, key = [] } = {}) {
  const rows = rowsOf(seed);
  return {
    rows: ROWS,
    key,
    columns: Object.entries(columns).map(([name, sort]) => ({
      name,
      type: "text",
      values: rows.map((row) => row[sort]),
    })),
  };
}

const kinds = (...tables) =>
  Object.fromEntries(
    inferFields(tables).fields.map(({ column, kind, group }) => [column, group ? `${kind} ${group}` : kind]),
  );

describe("kinds", () => {
  const SORTS = ["given", "family", "date", "email", "digits", "street", "zip", "town"];
  test.each([
    "FirstName,LastName,DOB,EmailAddress,Phone #,Address Line 1,ZIPCode,City",
    "Vorname,Name,Geburtsdatum,E-Mail,Telefon,Straße,PLZ,Ort",
    "Prénom,Nom,Date de naissance,Courriel,Téléphone,Adresse,Code postal,Ville",
    "nombre,apellidos,fecha_nacimiento,correo,teléfono,dirección,código postal,ciudad",
    "nome,cognome,data_di_nascita,email,telefono,indirizzo,cap,comune",
    "voornaam,achternaam,geboortedatum,e-mailadres,telefoonnummer,straat,postcode,woonplaats",
    "Imię,Nazwisko,Data urodzenia,E-mail,Telefon,Ulica,Kod pocztowy,Miasto",
    "Имя,Фамилия,Дата рождения,Почта,Телефон,Адрес,Индекс,Город",
    "名,姓,生年月日,メールアドレス,電話番号,住所,郵便番号,市区町村",
  ])("%s", (header) => {
    const found = kinds(table(Object.fromEntries(header.split(",").map((name, at) => [name, SORTS[at]]))));
    expect(Object.values(found)).toEqual([
      "givenName",
      "familyName",
      "date",
      "email",
      "phone",
      "address",
      "postcode",
      "city",
    ]);
  });

  test("values alone tell the kinds where the headers say nothing", () => {
    const found = kinds(
      table({
        a: "given",
        b: "family",
        c: "whole",
        d: "date",
        e: "email",
        f: "dialled",
        g: "street",
        h: "town",
        i: "zip",
        j: "tier",
      }),
    );
    expect(Object.values(found)).toEqual([
      "givenName",
      "familyName",
      "personName",
      "date",
      "email",
      "phone",
      "address",
      "city",
      "postcode",
      "category",
    ]);
  });

  test.each([
    ["whole", "personName"],
    ["company", "orgName"],
    ["pub", "orgName"],
    ["product", "text"],
  ])("a name column of %s values is %s", (sort, kind) => {
    expect(kinds(table({ name: sort }))).toEqual({ name: kind });
  });

  test("a header is not believed against its values", () => {
    const found = kinds(
      table({ first_name: "given", surname: "family", known_surname: "whole", email_date: "date", phone_plan: "tier" }),
    );
    expect(found).toMatchObject({ known_surname: "personName", email_date: "date", phone_plan: "category" });
  });

  test("row numbers, keys, load times and what merely happened are no evidence", () => {
    const noise = {
      "Unnamed: 0": "counter",
      n: "prefixed",
      customer_id: "digits",
      token: "uuid",
      ref: "zip",
      stamp: "time",
      updated_at: "date",
      signup_date: "date",
      balance: "money",
      egyenleg: "money",
      notes: "product",
    };
    expect(kinds(table({ name: "whole", tax_id: "digits", ...noise }, { key: ["ref"] }))).toEqual({
      name: "personName",
      tax_id: "identifier",
    });
  });

  test("a user's name is a login only where it is one word", () => {
    expect(kinds(table({ user__name: "whole", username: "town" }))).toEqual({
      user__name: "personName",
      username: "identifier",
    });
  });

  test("a key that belongs to the person is evidence", () => {
    expect(kinds(table({ email: "email" }, { key: ["email"] }))).toEqual({ email: "email" });
  });

  test("a second address or person is a group of its own", () => {
    const found = kinds(
      table({
        name: "whole",
        spouse_name: "whole",
        billing_street: "street",
        billing_city: "town",
        ship_street: "street",
      }),
    );
    expect(Object.values(found)).toEqual([
      "personName",
      "personName spouse",
      "address billing",
      "city billing",
      "address shipping",
    ]);
  });
});

describe("several tables", () => {
  const renames = (one, other) =>
    Object.fromEntries(inferFields([table(one), table(other, { seed: 2 })]).tables[1].renames);

  test("columns that mean the same take the first table's name", () => {
    const crm = { first_name: "given", last_name: "family", born: "date", phone: "digits", title: "product" };
    const shop = {
      Surname: "family",
      Forename: "given",
      Fax: "digits",
      Mobile: "digits",
      "Birth date": "date",
      item: "product",
    };
    expect(renames(crm, shop)).toEqual({
      Surname: "last_name",
      Forename: "first_name",
      Mobile: "phone",
      "Birth date": "born",
      item: "title",
    });
  });

  test("columns that only look alike stay apart", () => {
    const one = {
      name: "whole",
      ssn: "digits",
      joined: "date",
      weight: "money",
      billing_city: "town",
      phone: "digits",
    };
    expect(
      renames(one, {
        name: "whole",
        passport: "digits",
        dob: "date",
        height: "money",
        shipping_city: "town",
        fax: "digits",
      }),
    ).toEqual({});
  });

  test("codes are one column by their headers, or by values that differ only in punctuation", () => {
    const one = { NIF: "digits", isbn: "zip", kod: "spaced" };
    expect(renames(one, { "USt-IdNr.": "digits", ISBN_13: "zip", Kennung: "joined" })).toEqual({
      "USt-IdNr.": "NIF",
      ISBN_13: "isbn",
      Kennung: "kod",
    });
  });

  test("firms that are named after people are not those people", () => {
    expect(inferFields([table({ "Nom complet": "whole" }), table({ Firma: "namesake" })]).tables[1].renames.size).toBe(
      0,
    );
  });

  test("two systems' keys stay two columns, though both count from 1", () => {
    const tables = [table({ kundnr: "counter" }, { key: ["kundnr"] }), table({ order: "counter" }, { key: ["order"] })];
    expect(inferFields(tables)).toMatchObject({ fields: [], surrogates: ["kundnr", "order"] });
  });

  test("a list of emails stays a list, and any of them may match", async () => {
    const { golden } = await resolved({
      app: { rows: [{ name: "Ottilie Brandt", emails: ["ottilie@example.org", "ob@example.net"] }] },
      shop: ["id,name,mail", "1,Ottilie Brandt,OB@example.net"],
    });
    expect(golden).toMatchObject([{ emails: ["ottilie@example.org", "ob@example.net"], mail: "OB@example.net" }]);
  });

  test("a whole name meets its halves in one golden column", async () => {
    const { golden, figures } = await resolved({
      crm: ["id,name,email", "1,Otilie Brandt,ottilie@example.org", "2,Sami Haddad,sami@example.net"],
      shop: ["id,first,last,E-Mail", "1,Ottilie,Brandt,ottilie@example.org", "2,Yara,Quist,yara@example.com"],
    });
    expect(figures.aligned).toEqual({ "E-Mail": "email" });
    expect(golden.map(({ name, email, record_count }) => [name, email, record_count])).toEqual([
      ["Ottilie Brandt", "ottilie@example.org", 2],
      ["Sami Haddad", "sami@example.net", 1],
      ["Yara Quist", "yara@example.com", 1],
    ]);
  });
});

test("an id that repeats only beyond the sample is evidence, and one that never does is not", async () => {
  const lines = Array.from({ length: 6000 }, (_, n) => `${n},${n === 5999 ? 100_003 : 100_003 + 7 * n}`);
  const { figures } = await resolved({ a: { text: csv("row_id,member_id", ...lines) } });
  expect(figures.inferred).toEqual([{ column: "member_id", kind: "identifier" }]);
});
