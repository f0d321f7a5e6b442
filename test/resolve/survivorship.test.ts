import { expect, test } from "vitest";
import { opened } from "../project/club.js";
import { pluck } from "../support/project.js";
import { BY_TAG, keyed, nightly, resolved } from "./support.js";

/** One entity of these rows, which are given without their key and tag. */
async function entity(header, rows, resolve = {}, source = {}) {
  const lines = [`id,tag,${header}`, ...rows.map((row, at) => `${at + 1},t1,${row}`)];
  const { golden, provenance } = await resolved({ a: keyed(lines, source) }, { ...BY_TAG, ...resolve });
  expect(golden).toHaveLength(1);
  const givers = (column) =>
    pluck(
      provenance.filter((row) => row.column === column),
      "key",
    );
  return { ...golden[0], givers, provenance };
}

test.each([
  ["values vote in normal form", "personName", ["Noor Hale", "NORA HALE", "nora hale", "Nora Hale"], "Nora Hale"],
  ["accents beat their absence", "familyName", ["Pena", "Pena", "Peña"], "Peña"],
  ["the commoner of two good spellings wins", "familyName", ["Mcleod", "McLeod", "McLeod"], "McLeod"],
  ["a name beats an initial", "givenName", ["N", "N.", "Nora"], "Nora"],
  ["an email is best in lower case", "email", ["Nora@Example.org", "nora@example.org"], "nora@example.org"],
  ["a phone is best with its country", "phone", ["303 555 0101", "+1 303 555 0101"], "+1 303 555 0101"],
  ["a date is best with its year first", "date", ["25/12/1990", "1990-12-25"], "1990-12-25"],
  ["blanks and placeholders lose", "city", ["", "unknown", "unknown", "", "Leith"], "Leith"],
  ["a tie goes to the smallest key", "city", ["Leith", "Perth"], "Leith"],
  ["a column that is not compared votes too", undefined, ["Gold", "silver", "N/A", "N/A", "N/A", "Silver"], "Silver"],
  ["a placeholder stays where there is nothing else", undefined, ["", "n/a"], "n/a"],
])("mostCommon: %s", async (_, kind, values, expected) => {
  const golden = await entity("value", values, { fields: kind ? { value: kind } : {} });
  expect(golden.value).toBe(expected);
  expect(values[golden.givers("value")[0] - 1]).toBe(expected);
});

test("each rule picks its value, keeps its type and is named in the provenance", async () => {
  const columns = { seen: "date", low: "decimal", high: "integer", opted: "boolean", totals: "decimal" };
  const survive = {
    plan: { latest: "seen" },
    bio: "longest",
    low: "min",
    high: "max",
    opted: "max",
    totals: "all",
    tags: "all",
  };
  const golden = await entity(
    "seen,plan,bio,low,high,opted,totals,tags",
    [
      "2030-01-05,basic,Potter,10.50,9,false,0.1234567890123456789,red",
      "2030-02-01,plus,Potter and poet,9.25,10,true,2,BLUE",
      "2030-03-01,,Poet,,,false,,Blue",
      ",trial,,11,2,,2,",
    ],
    { survive },
    { columns },
  );
  expect(golden).toMatchObject({
    plan: "plus",
    bio: "Potter and poet",
    low: "9.25",
    high: 10,
    opted: true,
    tags: ["Blue", "red"],
  });
  expect(golden.totals).toEqual([2, "0.1234567890123456789"]);
  expect([golden.givers("plan"), golden.givers("tags")]).toEqual([["2"], ["1", "3"]]);
  const rules = Object.fromEntries(golden.provenance.map(({ column, rule }) => [column, rule]));
  expect(rules).toMatchObject({
    seen: "mostCommon",
    plan: "latest",
    bio: "longest",
    low: "min",
    high: "max",
    tags: "all",
  });
});

test("latest can go by the row's number", async () => {
  expect(await entity("plan", ["old", "old", "new"], { survive: { plan: { latest: "_row" } } })).toMatchObject({
    plan: "new",
  });
});

test("under all, a lone record's value is a list too, and no value is null with no provenance", async () => {
  const { golden, provenance } = await resolved(
    { a: ["id,tag,note", "1,x1,hi", "2,y2,"] },
    { ...BY_TAG, survive: { note: "all" } },
  );
  expect(pluck(golden, "note")).toEqual([["hi"], null]);
  expect(pluck(provenance, "column")).toEqual(["id", "tag", "note", "id", "tag"]);
});

test("earlier sources win ties and prefer overrides them, also through a union", async () => {
  const source = (...values) => ["id,tag,one,two,three", `1,t1,${values}`];
  const inputs = { web: source("w", "w", "w"), till: source("t", "t", "") };
  const survive = { two: { prefer: ["till"] }, three: { prefer: ["till"] } };
  for (const from of [["web", "till"], "both"]) {
    const { golden } = await resolved(inputs, { ...BY_TAG, from, survive }, { both: { union: ["web", "till"] } });
    expect(golden).toMatchObject([{ one: "w", two: "t", three: "w" }]);
  }
  const [usual, reversed] = [
    await resolved(inputs, BY_TAG),
    await resolved(inputs, { ...BY_TAG, from: ["till", "web"] }),
  ];
  expect(reversed.golden).toMatchObject([{ one: "t", entity_id: usual.golden[0].entity_id }]);
});

test("a name comes from one record, and an address from one record, which one part's rule can choose", async () => {
  const fields = { given: "givenName", family: "familyName", street: "address", town: "city", zip: "postcode" };
  const header = "given,family,street,town,zip,seen";
  const rows = [
    "Nora,,1 Kiln Lane,Leith,EH6 4AA,1",
    "Nora,,1 Kiln Lane,Leith,EH6 4AA,2",
    "Eleanor,Hale,9 Quay Road,Perth,,3",
  ];
  expect(await entity(header, rows, { fields })).toMatchObject({
    given: "Eleanor",
    family: "Hale",
    street: "1 Kiln Lane",
    town: "Leith",
  });
  const moved = await entity(
    header,
    rows,
    { fields, survive: { street: { latest: "seen" } } },
    { columns: { seen: "integer" } },
  );
  expect(moved).toMatchObject({ street: "9 Quay Road", town: "Perth", zip: null });
  expect([moved.givers("town"), moved.givers("zip")]).toEqual([["3"], []]);
});

test("an entity of hundreds of records votes as a small one does", async () => {
  const values = Array.from({ length: 600 }, (_, n) => (n % 2 ? `v${n}` : ["COMMON", "Common", "common"][n % 3]));
  expect(await entity("value", values)).toMatchObject({ value: "Common", record_count: 600 });
});

test.each(["mostCommon", "longest", "all"])("the last pin outranks %s, until its record leaves", async (rule) => {
  const { night, ...folder } = nightly();
  const settings = { survive: { note: rule } };
  const note = ({ golden }) => [golden[0].note].flat()[0];
  await night({ a: "1x=usual 2x=usual 3x=odd 4x=rare" }, settings);
  const project = await opened(folder);
  for (const record of ["a:4", "a:3"]) await project.pin(record, "note");
  const pinned = await night({ a: "1x=usual 2x=usual 3x=odd 4x=rare" }, settings);
  expect(note(pinned)).toBe("odd");
  expect(pinned.provenance.filter(({ column }) => column === "note")).toMatchObject([{ key: "3", rule: "pin" }]);
  expect(note(await night({ a: "1x=usual 2x=usual 4x=rare" }, settings))).toBe("rare");
});
