import { describe, expect, test } from "vitest";
import { Random } from "../../src/app/demo/random.js";
import { hashText } from "../../src/matching/hash.js";
import { describeModel, match, resolve } from "../../src/matching/index.js";
import { accuracy, batchFor, generatedPeople, PEOPLE, resolveRows, settingsOf } from "./support.js";

async function expectAccuracy(rows, settings, precision, recall) {
  const result = await resolveRows(rows, settings);
  const measured = accuracy(rows, result.cluster);
  expect(measured.precision).toBeGreaterThanOrEqual(precision);
  expect(measured.recall).toBeGreaterThanOrEqual(recall);
  return result;
}

const wordsFrom = (random) => () =>
  Array.from({ length: 3 }, () => random.pick([..."bdfgklmnprstvz"]) + random.pick([..."aeiou"])).join("");

describe("people", () => {
  test.each([100, 3000, 25_000])("%i records, with households and twins", async (count) => {
    await expectAccuracy(generatedPeople(count), PEOPLE, 0.985, 0.96);
  });

  test("with no duplicates, fewer than 1 record in 500 is merged", async () => {
    expect((await resolveRows(generatedPeople(10_000, 2, 0), PEOPLE)).links.left.length).toBeLessThan(20);
  });

  test("without identities, copies of a record are not drawn together as a random pair", async () => {
    const { model } = await resolve({ ...batchFor(generatedPeople(10_000), PEOPLE), identities: undefined }, PEOPLE);
    expect(describeModel(model).priorWeight).toBeLessThan(-12);
  });

  test("with nearly all duplicates", async () => {
    await expectAccuracy(generatedPeople(3000, 4, 0.98), PEOPLE, 0.98, 0.97);
  });

  test("one entity in half the rows costs a few pairs a record", async () => {
    const others = generatedPeople(3000, 5);
    const whole = others.find((row) => Object.values(row).every(Boolean));
    const copies = others.map((_, at) => ({ ...whole, id: `copy${at}`, [at % 2 ? "phone" : "address"]: "" }));
    const { comparedPairs } = await expectAccuracy([...others, ...copies], PEOPLE, 0.999, 0.999);
    expect(comparedPairs).toBeLessThan(6000 * 30);
  });

  test("a name given twice over and a date in three columns each count once", async () => {
    const rows = generatedPeople(3000).map((row) => {
      const [year, month, day] = row.dob.split("-");
      return { ...row, whole: `${row.first_name} ${row.last_name}`.trim(), year, month, day };
    });
    const more = settingsOf({ whole: "personName", day: "number", month: "number", year: "number" }).fields;
    const { model } = await expectAccuracy(
      rows,
      { ...PEOPLE, fields: [...PEOPLE.fields.filter(({ column }) => column !== "dob"), ...more] },
      0.985,
      0.96,
    );
    const { comparisons } = describeModel(model);
    expect(comparisons.filter(({ columns }) => columns.includes("whole")).map(({ kind }) => kind)).toEqual([
      "givenName",
      "familyName",
    ]);
    expect(comparisons.find(({ kind }) => kind === "date").columns).toEqual(["day", "month", "year"]);
  });

  test("a column that another settles is found to depend on it", async () => {
    const rows = generatedPeople(3000).map((row) => ({ ...row, depot: row.city && `depot ${row.city.slice(0, 2)}` }));
    const { model } = await expectAccuracy(
      rows,
      { ...PEOPLE, fields: [...PEOPLE.fields, { column: "depot", kind: "category" }] },
      0.985,
      0.96,
    );
    expect(describeModel(model).dependencies.map(({ comparison }) => comparison)).toContain("depot");
  });
});

test("branches of a chain stay apart, while spellings of one branch merge", async () => {
  const random = new Random(1);
  const word = wordsFrom(random);
  const rows = [];
  for (let entity = 0, name = ""; entity < 600; entity++) {
    if (entity % 10 < 7) name = `${word()} ${random.pick(["Bakery", "Motors", "Dental"])}`;
    const site = { entity, address: `${random.between(1, 200)} ${word()} Road`, phone: `41${random.digits(8)}` };
    rows.push({ ...site, id: `a${entity}`, name: `${name} Ltd` });
    if (random.chance(0.4))
      rows.push({ ...site, id: `b${entity}`, name: random.mistype(name), phone: random.pick([site.phone, ""]) });
  }
  await expectAccuracy(rows, settingsOf({ name: "orgName", address: "address", phone: "phone" }), 0.99, 0.95);
});

describe("products of two shops", () => {
  const random = new Random(2);
  const word = wordsFrom(random);
  const rows = [];
  for (let range = 0; range < 150; range++) {
    const [title, series] = [
      `${word()} ${word()} ${random.pick(["Speaker", "Camera", "Router"])}`,
      word().slice(0, 5).toUpperCase(),
    ];
    for (const size of [320, 450, 580]) {
      const entity = `${range}-${size}`;
      rows.push({ id: `a${entity}`, entity, source: 0, title: `${title} ${series}-${size}` });
      rows.push({
        id: `b${entity}`,
        entity,
        source: 1,
        title: `${random.pick(["New", "Black", "Boxed"])} ${title} (${series}${size})`,
      });
    }
  }
  rows.sort((a, b) => a.source - b.source);

  test.each([[[0, 1]], [[]]])("are told apart by model code, with distinct sources %j", async (distinct) => {
    await expectAccuracy(rows, settingsOf({ title: "text" }, { distinct }), 0.98, 0.95);
  });

  test("match gives each left record its best and runner-up right record", async () => {
    const settings = settingsOf({ title: "text" });
    const { best, score, runnerUp, runnerUpScore } = await match(batchFor(rows, settings), settings);
    expect(best.length).toBe(450);
    expect(
      best.filter((right, left) => rows[right]?.entity === rows[left].entity && score[left] >= 0.88).length,
    ).toBeGreaterThan(440);
    expect(
      runnerUp.filter((right, left) => (right >= 0 && right < 450) || runnerUpScore[left] > score[left]),
    ).toHaveLength(0);
  });
});

test("titles that share only words are found among many records", async () => {
  const random = new Random(3);
  const word = wordsFrom(random);
  const rows = Array.from({ length: 22_000 }, (_, entity) => ({
    id: `a${entity}`,
    entity,
    title: `${word()} ${word()} ${word()} ${word()}`,
    authors: `${word()} ${word()}`,
  }));
  const again = rows.slice(0, 1000).map((row) => ({
    ...row,
    id: `b${row.entity}`,
    title: random.mistype(row.title),
    authors: `${row.authors} et al`,
  }));
  await expectAccuracy([...rows, ...again], settingsOf({ title: "text", authors: "text" }), 0.99, 0.97);
});

test("hundreds of agreeing columns do not overflow", async () => {
  const extra = Array.from({ length: 150 }, (_, at) => `extra${at}`);
  const rows = generatedPeople(200).map((row) => ({
    ...row,
    ...Object.fromEntries(extra.map((column) => [column, `${hashText(column + row.entity)}`])),
  }));
  await expectAccuracy(
    rows,
    { ...PEOPLE, fields: [...PEOPLE.fields, ...extra.map((column) => ({ column, kind: "identifier" }))] },
    1,
    1,
  );
});

test("a recurring title is a new thing each year", async () => {
  const random = new Random(4);
  const word = wordsFrom(random);
  const rows = [];
  for (let entity = 0, paper = {}; entity < 600; entity++) {
    if (entity % 20 < 17) paper = { title: `${word()} ${word()} ${word()}`, authors: word() };
    const year = `${1990 + (entity % 20)}`;
    rows.push({ ...paper, year, entity, id: `a${entity}` }, { ...paper, year, entity, id: `b${entity}` });
  }
  await expectAccuracy(rows, settingsOf({ title: "text", authors: "text", year: "number" }), 0.98, 0.9);
});
