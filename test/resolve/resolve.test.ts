import { describe, expect, test } from "vitest";
import { Random } from "../../src/app/demo/random.js";
import { run } from "../../src/index.js";
import { FIELDS, HEADER, JUNO, MARA, TEO, WEN } from "../project/club.js";
import { csv, failure, pluck } from "../support/project.js";
import { BY_TAG, keyed, resolved } from "./support.js";

const desk = (...rows) => [HEADER, ...rows, `80,${WEN},`, `81,${JUNO},`];
const people = (inputs, resolve = {}, steps = {}) => resolved(inputs, { fields: FIELDS, ...resolve }, steps);

describe("the tables", () => {
  test("one customer spelt three ways in three systems is one golden record, and every row is accounted for", async () => {
    const header = "id,name,email,phone";
    const { golden, merged, members, records, figures } = await resolved(
      {
        crm: [header, "1,Thandiwe Mokoena,t.mokoena@example.org,", "2,Lars Vik,lars@example.net,+1 303 555 0172"],
        shop: [header, "4,Thandiwe Mokena,T.Mokoena@Example.org,(303) 555-0119"],
        billing: [header, '9,"Mokoena, Thandiwe",,303.555.0119'],
      },
      { fields: { name: "personName", email: "email", phone: "phone" } },
    );
    expect(merged).toEqual(["billing:9 crm:1 shop:4"]);
    const { entity_id, ...values } = golden[0];
    expect(entity_id).toMatch(/^e_[0-9a-f]{20}$/);
    expect(values).toEqual({
      id: "1",
      name: "Thandiwe Mokoena",
      email: "t.mokoena@example.org",
      phone: "(303) 555-0119",
      record_count: 3,
    });
    expect(pluck(members, "matched_by")).toEqual(["fuzzy", null, "fuzzy", "fuzzy"]);
    expect(pluck(members, "score").map((score) => score && score >= 0.88)).toEqual([true, null, true, true]);
    expect(pluck(records, "entity_id")).toEqual(pluck(members, "entity_id"));
    expect(records[2]).toMatchObject({ id: "4", email: "T.Mokoena@Example.org" });
    expect(figures).toEqual({ records: 4, rows: 2, merged: 2, review: 0, bySource: { crm: 2, shop: 1, billing: 1 } });
  });

  test("every table can be filtered, joined and cut short by the steps that read it", async () => {
    const lines = (first) => ["id,tag", ...Array.from({ length: 3000 }, (_, n) => `${n},t${first + n}`)];
    const queries = {
      filtered: "SELECT entity_id FROM people.members WHERE source = 'b' AND key = '7'",
      valued: "SELECT entity_id FROM people.records WHERE tag = 't2507' AND _source = 'b'",
      joined: "SELECT r.entity_id FROM people.records AS r JOIN (SELECT 't2507' AS tag) AS w USING (tag) LIMIT 1",
      traced: "SELECT entity_id FROM people.provenance WHERE source = 'a' AND key = '2507' AND \"column\" = 'tag'",
      golden: "SELECT entity_id FROM people WHERE tag = 't2507'",
    };
    const { rows } = await run({
      sources: { a: keyed(lines(0)), b: keyed(lines(2500)) },
      steps: {
        people: { resolve: { from: ["a", "b"], ...BY_TAG } },
        ...Object.fromEntries(Object.entries(queries).map(([name, sql]) => [name, { sql }])),
      },
      outputs: Object.keys(queries).map((from) => ({ from, rows: true })),
    });
    expect(rows.golden).toHaveLength(1);
    for (const name of Object.keys(queries)) expect(rows[name], name).toEqual(rows.golden);
  });

  test("similarity scoring merges a near spelling and queues a doubtful one", async () => {
    const { merged, review } = await resolved(
      { a: ["id,name", "1,Rosalind Eke", "2,Rosalinde Eke", "3,Petra Marsh", "4,Petra Mulder", "5,Yusuf Bright"] },
      { fields: { name: "personName" }, scoring: "similarity", mergeAt: 0.95 },
    );
    expect(merged).toEqual(["a:1 a:2"]);
    expect(review).toEqual([{ left: "a:3", right: "a:4", score: expect.closeTo(0.87, 1), reason: expect.any(String) }]);
  });

  test.each([[{}], [{ fields: FIELDS }]])(
    "inputs without rows give tables without rows, given %j",
    async (settings) => {
      const { golden, members, records, review, provenance, changes } = await resolved(
        { a: [HEADER], b: [HEADER] },
        settings,
      );
      expect([golden, members, records, review, provenance, changes].flat()).toEqual([]);
    },
  );

  test("a column named like one of the step's own keeps its values under another name", async () => {
    const { golden } = await resolved({ a: ["id,tag,entity_id,Record_Count", "1,x7,old,4"] }, BY_TAG);
    expect(golden[0]).toMatchObject({ entity_id_2: "old", record_count_2: "4", record_count: 1 });
  });

  test("text of every length reaches the matcher whole, across many chunks", async () => {
    const tag = (n) => `${"ü".repeat(n % 23)}k${n}${"z".repeat(n > 2300 ? 90 : 0)}`;
    const rows = Array.from({ length: 5000 }, (_, n) => ({ id: n, tag: n % 7 === 0 ? null : tag(n >> 1) }));
    const { summary } = await run({
      sources: { a: { rows, key: "id" } },
      steps: { all: { resolve: { from: "a", ...BY_TAG } } },
    });
    const pairs = rows.filter((row, n) => n % 2 === 0 && row.tag && rows[n + 1].tag);
    expect(summary.tables.all.merged).toBe(pairs.length);
  });

  test.each([
    [{ fields: { mail: "email" } }, "data", /fields names mail, which is no column of a\. Did you mean email\?/],
    [{ exact: ["licenze"] }, "data", /exact names licenze.*Did you mean licence\?/],
    [{ distinct: ["b"] }, "usage", /distinct names b, which this step does not read/],
    [{ survive: { born: "max" } }, "usage", /survive\.born orders by born, whose type is not declared/],
    [{ reviewAt: 0.95 }, "usage", /reviewAt \(0\.95\) is above mergeAt \(0\.88\)/],
    [{ from: ["a", "a"] }, "usage", /lists a twice/],
    [{ fields: {} }, "data", /nothing to compare among id, given/],
  ])("%j is refused", async (settings, code, message) => {
    expect(await failure(people({ a: desk() }, settings))).toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  test("a field that one input spells another way is pointed out", async () => {
    const { summary } = await resolved(
      { a: ["id,email,nif", "1,x@example.org,7"], b: ["id,e_mail", "1,x@example.org"] },
      { fields: { email: "email", nif: "identifier" } },
    );
    expect(pluck(summary.warnings, "message")).toEqual([
      expect.stringMatching(/^b has no email to compare\. If its e_mail is that/),
    ]);
  });
});

describe("guards", () => {
  test("two people who share a home, and records that share only blanks, stay apart", async () => {
    const partner = "2,Dashiell,Okonedo,1976-11-05,marabel@example.org,3035550141,";
    expect(
      (await people({ a: desk(`1,${MARA},`, partner, "3,Teodor,,,,,", "4,Teodor,,,,,", "5,,,,,,", "6,,,,,,") })).merged,
    ).toEqual([]);
  });

  test("a placeholder is reported, and joins nobody even as an exact key", async () => {
    const random = new Random(3);
    const word = () =>
      Array.from({ length: 4 }, () => random.pick([..."bdklmnrstv"]) + random.pick([..."aeiou"])).join("");
    const rows = Array.from({ length: 200 }, (_, n) => `${100 + n},${word()},${word()},,reception@example.org,,`);
    const { merged, summary } = await people({ a: desk(...rows) }, { exact: ["email"] });
    expect(merged).toEqual([]);
    expect(summary.warnings).toMatchObject([
      { code: "placeholder", count: 200, samples: [{ column: "email", value: "reception@example.org" }] },
    ]);
  });

  test("a record without a licence cannot bridge two licences, and the doubt is queued", async () => {
    const { ids, review } = await people(
      { a: desk(`1,${MARA},L-1`, `2,${MARA},`, `3,${MARA},L-2`) },
      { mustAgree: ["licence"] },
    );
    expect(ids["a:1"]).not.toBe(ids["a:3"]);
    expect(review).toHaveLength(1);
  });
});

describe("record names", () => {
  const twice = [HEADER, `1,${MARA},`, `2,${MARA},`];
  const [filtered, stacked] = [{ current: { from: "b", where: "id <> '0'" } }, { both: { union: ["a", "b"] } }];

  test.each([
    ["itself", ["a", "b"], {}, "b"],
    ["its own name, through a filter", ["a", "current"], filtered, "b"],
    ["the filter's name", ["a", "current"], filtered, "current"],
    ["its own name, through a union", ["both"], stacked, "b"],
  ])("distinct keeps a source's records apart when given %s", async (_, from, steps, name) => {
    for (const key of ["id", undefined]) {
      const { members } = await people(
        { a: desk(`1,${TEO},`, `2,${TEO},`), b: keyed(twice, { key }) },
        { from, distinct: [name] },
        steps,
      );
      const entitiesIn = (source) =>
        new Set(members.flatMap((member) => (member.source === source ? [member.entity_id] : []))).size;
      expect([entitiesIn("a"), entitiesIn("b")]).toEqual([3, 2]);
    }
  });

  test("a distinct union keeps its sources' records apart from each other", async () => {
    const inputs = { a: desk(`1,${MARA},`), b: [HEADER, `1,${MARA},`] };
    expect((await people(inputs, { from: "both" }, stacked)).merged).toEqual(["a:1 b:1"]);
    expect((await people(inputs, { from: "both", distinct: ["both"] }, stacked)).merged).toEqual([]);
  });

  test("half of a source cannot be called distinct, and no record may come in twice", async () => {
    const halves = { low: { from: "a", where: "id = '80'" }, high: { from: "a", where: "id = '81'" } };
    expect((await people({ a: desk() }, { from: ["low", "high"] }, halves)).figures.records).toBe(2);
    const half = await failure(people({ a: desk() }, { from: ["low", "high"], distinct: ["low"] }, halves));
    expect(half.message).toMatch(/cannot be told from the other records of a/);
    expect((await failure(people({ a: desk() }, { from: ["low", "a"] }, halves))).message).toMatch(
      /"a:80" comes in twice/,
    );
  });

  test("a row without a key is named by its content and occurrence, wherever it and its columns stand", async () => {
    const first = await resolved({ a: { text: csv("tag,note", "x1,p", "y2,q", "x1,p") } }, BY_TAG);
    const second = await resolved({ a: { text: csv("note,spare,tag", "q,,y2", "p,,x1", "p,,x1") } }, BY_TAG);
    const [key, , copy] = pluck(first.members, "key");
    expect(copy).toBe(`${key}-2`);
    expect(second.ids).toEqual(first.ids);
  });

  test("a key of several columns is a JSON array", async () => {
    const { ids } = await resolved({ a: keyed(["shop,id,tag", "n,1,x1"], { key: ["shop", "id"] }) }, BY_TAG);
    expect(Object.keys(ids)).toEqual(['a:["n","1"]']);
  });
});

test.each([1, 2, 3])("row order and threads change no cluster, id, golden value or queue (seed %i)", async (seed) => {
  const random = new Random(seed);
  const word = () => Array.from({ length: 3 }, () => random.pick([..."bdlmrs"]) + random.pick([..."aeo"])).join("");
  const persons = Array.from({ length: 150 }, () => [
    word(),
    word(),
    random.date(1950, 2000),
    `${word()}@example.org`,
    `303${random.digits(7)}`,
  ]);
  const spelt = (value) => random.pick([value, value, value, value.toUpperCase(), random.mistype(value), ""]);
  const rows = Array.from({ length: 400 }, (_, n) => `${n},${random.pick(persons).map(spelt)},`);
  const outcome = async (threads) => {
    const [a, b] = [rows.slice(0, 250), rows.slice(250)];
    for (const part of [a, b]) random.shuffle(part);
    const inputs = { a: [HEADER, ...a], b: keyed([HEADER, ...b], { key: undefined }) };
    const { ids, golden, review, provenance, figures } = await resolved(inputs, {}, {}, { threads });
    const sorted = (table) => table.map((row) => JSON.stringify(row)).sort();
    return { ids, review, figures, golden: sorted(golden), provenance: sorted(provenance) };
  };
  const first = await outcome(1);
  expect(first.figures.merged).toBeGreaterThan(150);
  expect(await outcome(3)).toEqual(first);
});
