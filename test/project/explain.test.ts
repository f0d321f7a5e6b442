import { describe, expect, test } from "vitest";
import { NotFoundError } from "../../src/index.js";
import { failure, pluck } from "../support/project.js";
import { club, JUNO, MARA, TEO, WEN } from "./club.js";

const MISSPELT = MARA.replace("Marabel", "Marabell");
const TRIO = [`1,${MISSPELT},`, `2,${MARA},L-7`, `3,${MARA.replace("3035550141", "")},`];

describe("an entity", () => {
  test("shows where each record was read, its links, and each value's winner, rule and losers", async () => {
    const { project } = await club(TRIO);
    const entity = await project.explain("desk:3");
    expect(entity.records.map(({ name, file, row }) => `${name} ${file} ${row}`)).toEqual([
      "desk:1 desk.csv 1",
      "desk:2 desk.csv 2",
      "desk:3 desk.csv 3",
    ]);
    expect(entity.links).toHaveLength(2);
    expect(new Set(entity.links.flatMap(({ left, right }) => [left, right])).size).toBe(3);
    expect(entity.values.find(({ column }) => column === "given")).toEqual({
      column: "given",
      value: "Marabel",
      rule: "mostCommon",
      winner: "desk:2",
      agreeing: ["desk:3"],
      losers: [{ value: "Marabell", records: ["desk:1"] }],
    });
    expect(entity.history).toMatchObject([{ run: 1, change: "created" }]);
    expect(await project.explain(entity.entityId.toUpperCase())).toEqual(entity);
  });

  test("has the values of the golden table, under every rule", async () => {
    const survive = { id: "all", phone: "all", email: "longest", born: "max", licence: { prefer: ["desk"] } };
    const rows = [...TRIO, `4,${MARA.replace("0141", "0102")},`, `5,${MARA},`, `6,${TEO.replace("3035550187", "")},`];
    const { project } = await club(rows, { survive }, { columns: { id: "integer", born: "date" } });
    const { entities } = await project.search("");
    for (const { entity_id, record_count, ...golden } of (await project.show("people")).rows) {
      const texts = Object.entries(golden).map(([name, value]) => [
        name,
        Array.isArray(value) ? JSON.stringify(value) : value,
      ]);
      expect((await project.explain(entity_id)).values.map(({ column, value }) => [column, value])).toEqual(texts);
      expect(entities).toContainEqual({
        entityId: entity_id,
        recordCount: record_count,
        values: Object.fromEntries(texts),
      });
    }
  });

  test("keeps its id when its founder leaves, and is retired when all have", async () => {
    const { project, rerun, idOf } = await club([`5,${MARA},`, `7,${MARA},`]);
    const id = await idOf("desk:5");
    await rerun();
    expect((await project.show("people.changes")).rows).toEqual([]);
    await rerun(`1,${MARA},`, `7,${MARA},`);
    expect(pluck((await project.explain(id)).records, "name")).toEqual(["desk:1", "desk:7"]);
    await rerun(`9,${TEO},`);
    const retired = await project.explain(id);
    expect(retired.kind).toBe("retired");
    expect(retired.history.at(-1)).toMatchObject({ run: 4, change: "retired" });
    expect((await failure(project.merge(id, "desk:9"))).message).toMatch(/retired/);
    expect(await failure(project.explain(`e_${"0".repeat(20)}`))).toBeInstanceOf(NotFoundError);
  });
});

describe("two records", () => {
  test.each(["learned", "similarity"])("have evidence that adds up to their %s score", async (scoring) => {
    const { project } = await club(TRIO, { scoring });
    const pair = await project.explainPair("desk:1", "desk:3");
    const sum = pair.evidence.reduce((total, { weight }) => total + weight, 0);
    expect(pair.score).toBeCloseTo(scoring === "learned" ? 1 / (1 + 2 ** -sum) : sum, 6);
    expect(pair.evidence.find(({ name }) => name === "phone").level).toBe("missing");
    expect(pair.merged).toBe(true);
    expect([pair.path[0].left, pair.path.at(-1).right]).toEqual(["desk:1", "desk:3"]);
  });

  test("are told why they stayed apart, or came together", async () => {
    const rows = [`1,${MARA},L-1`, `2,${MARA},L-2`, `3,${TEO},`, `4,${WEN},`, `5,${JUNO},`, `6,${JUNO},`];
    const { project, rerun } = await club(rows, { exact: ["email"] });
    const verdict = async (left, right) => (await project.explainPair(`desk:${left}`, `desk:${right}`)).verdict;
    expect(await verdict(1, 2)).toMatch(/differ in licence/);
    expect(await verdict(3, 4)).toMatch(/never compared: they have no value in common/);
    expect(await verdict(5, 6)).toMatch(/exact key email/);
    await project.decide("same", "desk:4", "desk:5");
    expect(await verdict(4, 5)).toMatch(/never compared.*same from the next run on/);
    await project.decide("same", "desk:3", "desk:4");
    await rerun();
    expect(await verdict(3, 5)).toMatch(/decisions 2, 1, they are the same/);
    expect(await verdict(3, 6)).toMatch(/linked through 2 other records/);
  });

  test("of a distinct source are told so", async () => {
    const { project } = await club([`1,${MARA},`, `2,${MARA},`], { distinct: ["desk"] });
    expect((await project.explainPair("desk:1", "desk:2")).verdict).toMatch(/distinct/);
  });
});

describe("search", () => {
  const rows = [...TRIO, "4,Zoë,Marabelli,1990-01-01,z@example.org,(303) 555-0133,", `5,${TEO},`];

  test("finds an entity by any value of any record, whole words first", async () => {
    const { project, idOf } = await club(rows);
    const [mara, zoe] = [await idOf("desk:1"), await idOf("desk:4")];
    const found = async (text) => pluck((await project.search(text)).entities, "entityId");
    expect(await found("okonedo, MARABELL")).toEqual([mara]);
    expect(await found("marabel")).toEqual([mara, zoe]);
    for (const text of ["zoe", "ZOË", "3035550133", "303.555.0133", "desk:4", zoe, zoe.slice(0, 12)]) {
      expect(await found(text), text).toEqual([zoe]);
    }
    for (const text of ["%", "' OR true --", "_", "\0"]) expect(await found(text), text).toEqual([]);
  });

  test("pages through entities, each once", async () => {
    const { project } = await club([...Array.from({ length: 30 }, (_, at) => `${100 + at},${WEN},`), ...rows]);
    const pages = await Promise.all([0, 2, 4].map((offset) => project.search("example", { offset, limit: 2 })));
    expect(pluck(pages, "more")).toEqual([true, true, false]);
    expect(new Set(pages.flatMap(({ entities }) => pluck(entities, "entityId"))).size).toBe(6);
  });
});

test("the model has its thresholds, weights and largest entities", async () => {
  const { project } = await club([...TRIO, `4,${TEO},`, `5,${TEO},`], { mergeAt: 0.9 });
  const model = await project.model();
  expect(model).toMatchObject({ mergeAt: 0.9, reviewAt: 0.8, records: 7 });
  expect(model.largest).toMatchObject([{ recordCount: 3, values: { given: "Marabel" } }, { recordCount: 2 }]);
  expect(model.comparisons.flatMap(({ columns }) => columns)).toContain("email");
  expect(model.histogram.at(-1)).toBeGreaterThan(0);
});
