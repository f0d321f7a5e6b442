import { describe, expect, test } from "vitest";
import { check, run } from "../../src/index.js";
import { hasPostgres, usePostgres } from "../support/postgres.js";
import { failure } from "../support/project.js";

const server = usePostgres();

const load = (url, v, table = "t") => ({
  sources: { a: { rows: [{ v }] } },
  outputs: [{ from: "a", postgres: { url, table } }],
});

describe.runIf(hasPostgres)("PostgreSQL destinations", () => {
  test.each([
    ["numeric(6, 2)[]", '[0:2]={1.50, NULL, "2"}', "{{1},{1.255}}"],
    ["varchar(3)[]", '{"a,\\"",abc}', '{"abc "}'],
    ["real[]", "{0.5,1e3}", "{0.123456789}"],
    ["date[]", "{2026-03-04}", '{"2026-03-04 10:00"}'],
    ["interval", "1.5 days", "PT0.1234567S"],
    ["interval(0)", "PT1M5.0S", "PT5.5S"],
    ["interval day", "P1Y2D", "P1DT5H"],
    ["interval hour to minute", "PT1H5M", "PT1H5M3S"],
  ])("%s takes %s, and refuses %s", async (type, fits, loses) => {
    const db = await server.schema(`CREATE TABLE t (v ${type})`);
    await run(load(db.url, fits));
    expect((await failure(run(load(db.url, loses)))).message).toContain("would not arrive unchanged");
  });

  test("check compares each one with its output, and writes nothing", async () => {
    const db = await server.schema("CREATE TABLE t (v text); CREATE TABLE other (w text)");
    await check(load(db.url, "x"));
    await check(load(db.url, "x", "fresh"));
    expect(await db.sql("SELECT count(*)::int AS n, to_regclass('fresh') AS fresh FROM t")).toEqual([["0", null]]);
    expect((await failure(check(load(db.url, "x", "other")))).message).toContain("has no column v");
    expect((await failure(check(load(db.url, "x", "nowhere.t")))).message).toContain("schema does not exist");
    const reader = `${db.url}%20-crole%3Dpg_read_all_data`;
    expect((await failure(check(load(reader, "x")))).message).toContain("may not insert");
  });

  test("a table that is read through another connection is not replaced", async () => {
    const db = await server.schema("CREATE TABLE t (v text); INSERT INTO t VALUES ('keep'), ('x')");
    const a = { postgres: { url: `${db.url}%20-crole%3Dpg_read_all_data`, table: "t" }, where: "v = 'x'" };
    expect((await failure(run({ ...load(db.url, ""), sources: { a } }))).message).toContain("also the source");
  });

  test("deleted rows are in the totals, as filtered", async () => {
    const db = await server.schema("CREATE TABLE t AS VALUES (1, 1.50, false), (2, 2.25, true)");
    const incremental = { cursor: "column1", deleted: "column3" };
    const { summary } = await run({
      sources: { a: { postgres: { url: db.url, table: "t" }, key: "column1", incremental } },
    });
    expect(summary.tables.a.totals.column2).toEqual({ read: "3.75", filtered: "2.25", rejected: "0.00", kept: "1.50" });
  });
});
