import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { run } from "../../src/index.js";
import { hasPostgres, usePostgres } from "../support/postgres.js";
import { until } from "../support/postgres-server.js";
import { failure, makeProject } from "../support/project.js";

/** Each output is `[table, query, settings]`, and the query makes its rows. */
function load(db, outputs, { timezone, ...options } = {}) {
  const pipeline = {
    timezone,
    sources: { unused: { text: "a\n1\n" } },
    steps: Object.fromEntries(outputs.map(([, sql], at) => [`s${at}`, { sql }])),
    outputs: outputs.map(([table, , settings], at) => ({
      from: `s${at}`,
      postgres: { url: db.url, table },
      ...settings,
    })),
  };
  return run(pipeline, options);
}

const values = (rows, names = "id, v") => `SELECT * FROM (VALUES ${rows}) AS r(${names})`;

describe.runIf(hasPostgres)("a PostgreSQL output", () => {
  const server = usePostgres();

  test.each(["UTC", "America/Los_Angeles", "Pacific/Chatham"])("survives a round trip on a host in %s", async (TZ) => {
    const db = await server.schema(`
      CREATE TABLE original ("Big Id" bigint, n numeric, f float8, b bool, d date, w timestamp, i timestamptz, "t""x" text, j jsonb);
      INSERT INTO original VALUES
        (9223372036854775807, 12345678901234567890.000000001, 1e-300, true, '0001-01-01', '2026-03-08 02:30:00.000001', '2026-10-25 00:30:00.999999Z', '', '{"a": 1.10}'),
        (-9223372036854775808, -0.5, 'NaN', false, 'infinity', '1883-11-18 12:00', '1850-01-01Z', E'\\\\.\\n"é𝄞"\\r', 'null'),
        (0, 0, '-Infinity', NULL, '9999-12-31', '-infinity', 'infinity', '\\N', '"text"'),
        (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
      CREATE TABLE existing (LIKE original)`);
    const project = makeProject({
      "onefold.yaml": {
        timezone: "Europe/Berlin",
        sources: { t: { postgres: { url: "${DB}", table: "original" } } },
        outputs: ["created", "existing"].map((table) => ({ from: "t", postgres: { url: "${DB}", table } })),
      },
    });
    expect(await project.cli(["run"], { TZ, DB: db.url })).toMatchObject({ status: 0 });
    for (const table of ["created", "existing"]) {
      expect(await db.sql(`SELECT count(*) FROM (TABLE ${table} INTERSECT ALL TABLE original) AS same`)).toEqual([
        ["4"],
      ]);
    }
  });

  test("replace keeps the table's index, grant, default and view, and an open snapshot keeps the old rows", async () => {
    const db =
      await server.schema(`CREATE TABLE t (note text DEFAULT 'default', v text, id int); INSERT INTO t VALUES ('', 'old', 9);
      CREATE INDEX by_id ON t (id); GRANT SELECT ON t TO PUBLIC; CREATE VIEW seen AS TABLE t`);
    const reader = await new pg.Client(db.url).connect();
    onTestFinished(() => reader.end());
    await reader.query("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE t");
    const { summary } = await load(db, [["t", values("(1, 'a')", "ID, V")]]);
    expect(summary.outputs).toEqual([{ from: "s0", to: "t", rows: 1 }]);
    expect((await reader.query("SELECT v FROM t")).rows).toEqual([{ v: "old" }]);
    expect(await db.sql("TABLE seen")).toEqual([["default", "a", "1"]]);
    expect(await db.sql("SELECT to_regclass('by_id'), has_table_privilege('public', 't', 'SELECT')")).toEqual([
      ["by_id", "t"],
    ]);
  });

  test("append adds rows, also through a view", async () => {
    const db = await server.schema();
    await load(db, [["t", values("(1, 'a')"), { mode: "append" }]]);
    await db.sql("CREATE VIEW front AS TABLE t");
    await load(db, [
      ["t", values("(2, '\\.')"), { mode: "append" }],
      ["front", values("(3, '')"), { mode: "append" }],
    ]);
    expect(await db.sql("TABLE t")).toEqual([
      ["1", "a"],
      ["2", "\\."],
      ["3", ""],
    ]);
  });

  test.each([
    ["that it creates", ""],
    ["without a unique index", "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, v text)"],
  ])("upsert into a table %s touches only what changed", async (_, setUp) => {
    const db = await server.schema(setUp);
    const upsert = (rows) => load(db, [["t", values(rows), { mode: "upsert", key: "id" }]]);
    const version = () => db.sql("SELECT xmin FROM t WHERE id = 1");
    await upsert("(1, 'same'), (2, NULL), (3, 'absent later')");
    const before = await version();
    await upsert("(1, 'same'), (2, ''), (4, 'new')");
    expect(await db.sql("SELECT * FROM t ORDER BY id")).toEqual([
      ["1", "same"],
      ["2", ""],
      ["3", "absent later"],
      ["4", "new"],
    ]);
    expect(await version()).toEqual(before);
    expect((await failure(upsert("(5, 'a'), (5, 'b')"))).message).toMatch(/id repeats in 2 rows, such as "5"/);
    expect((await failure(upsert("(NULL, 'a'), (5, 'b')"))).message).toMatch(/id is empty in 1 row/);
  });

  test("replaceDay replaces the 25 hours of its day and nothing else, however often it runs", async () => {
    const db = await server.schema(`CREATE TABLE t (id int, v timestamptz); INSERT INTO t VALUES
      (1, '2026-10-24 21:59:59.999999Z'), (2, '2026-10-24 22:00Z'), (3, '2026-10-25 22:59:59Z'), (4, '2026-10-25 23:00Z'), (5, NULL)`);
    const replaceDay = (rows) =>
      load(db, [["t", values(rows), { mode: "replaceDay", day: "v" }]], {
        date: "2026-10-25",
        timezone: "Europe/Berlin",
      });
    await replaceDay("(6, TIMESTAMP '2026-10-25 23:30')");
    await replaceDay("(6, TIMESTAMP '2026-10-25 23:30')");
    expect((await db.sql("SELECT id FROM t ORDER BY id")).flat()).toEqual(["1", "4", "5", "6"]);
    expect(await db.sql("SELECT v FROM t WHERE id = 6")).toEqual([["2026-10-25 22:30:00+00"]]);
    expect((await failure(replaceDay("(7, DATE '2026-10-26')"))).message).toMatch(
      /not on that day, such as "2026-10-26"/,
    );
  });

  test.each([
    ["numeric(8, 2)", "1.005", "1.500", "1.50"],
    ["numeric(8, 2)", "0.001::DOUBLE", "1e5::DOUBLE", "100000.00"],
    ["numeric(8, 2)", "'1234e-3'", "'1230e-3'", "1.23"],
    ["numeric(3, -2)", "150", "1500", "1500"],
    ["cents", "1.005", "0.000", "0.00"],
    ["money", "1.005", "1.25", "$1.25"],
    ["int", "1.50", "2.00", "2"],
    ["int2", "40000", "30000::DOUBLE", "30000"],
    ["real", "16777217", "0.1::DOUBLE", "0.1"],
    ["float8", "9007199254740993", "19.90", "19.9"],
    ["varchar(3)", "'abc  '", "'é𝄞c'", "é𝄞c"],
    ["char(3)", "'abcd'", "'ab'", "ab "],
    ["name", "repeat('é', 32)", "'ab'", "ab"],
    ["date", "TIMESTAMP '2026-03-04 10:00'", "TIMESTAMP '2026-03-04'", "2026-03-04"],
    ["date", "'03/04/2026'", "'2026-03-04'", "2026-03-04"],
    ["timestamp(0)", "TIMESTAMP '2026-03-04 10:00:00.5'", "DATE '2026-03-04'", "2026-03-04 00:00:00"],
    ["timestamp", "'2026-03-04T10:00:00+05:00'", "TIMESTAMPTZ '2026-03-04 10:00:00+05'", "2026-03-04 05:00:00"],
    ["timestamptz(3)", "'2026-03-04T10:00:00.1234Z'", "'2026-03-04T10:00:00.1230+01:00'", "2026-03-04 09:00:00.123+00"],
    ["time", "TIMESTAMP '2026-03-04 10:00'", "'9:30'", "09:30:00"],
    ["text", "'a' || chr(0)", "TIMESTAMP '2026-03-04 10:00'", "2026-03-04T10:00:00"],
  ])("a %s column refuses %s and takes %s", async (type, lossy, fitting, stored) => {
    const db = await server.schema(`CREATE DOMAIN cents AS numeric(8, 2); CREATE TABLE t (v ${type})`);
    await load(db, [["t", `SELECT ${fitting} AS v UNION ALL SELECT NULL`]]);
    const error = await failure(load(db, [["t", `SELECT ${lossy} AS v`]]));
    expect(error).toMatchObject({ code: "data", message: expect.stringMatching(/column v|NUL/) });
    expect(await db.sql("TABLE t")).toEqual([[stored], [null]]);
  });

  test("append needs no privilege but INSERT, also under row-level security", async () => {
    const db = await server.schema("CREATE TABLE line (id int, v text); CREATE TABLE guarded (LIKE line)");
    await db.sql(`CREATE ROLE loader LOGIN PASSWORD 'loader-word'; GRANT USAGE ON SCHEMA ${db.name} TO loader;
      GRANT INSERT ON line, guarded TO loader; ALTER TABLE guarded ENABLE ROW LEVEL SECURITY; CREATE POLICY small ON guarded USING (id < 5)`);
    const loader = { url: `${db.url}&user=loader&password=loader-word` };
    await load(
      loader,
      ["line", "guarded"].map((table) => [table, values("(1, 'a')"), { mode: "append" }]),
    );
    expect(await db.sql("TABLE line UNION ALL TABLE guarded")).toHaveLength(2);
    expect(await failure(load(loader, [["line", values("(1, 'a')")]]))).toMatchObject({
      code: "io",
      message: expect.stringContaining("permission denied"),
    });
  });

  test("replaceDay loads a partitioned table, and creates a missing one", async () => {
    const db =
      await server.schema(`CREATE TABLE t (id int, v date) PARTITION BY RANGE (v); CREATE TABLE rest PARTITION OF t DEFAULT;
      INSERT INTO t VALUES (1, '2026-03-03'), (2, '2026-03-04')`);
    const outputs = ["t", "fresh"].map((table) => [
      table,
      values("(3, DATE '2026-03-04')"),
      { mode: "replaceDay", day: "v" },
    ]);
    await load(db, outputs, { date: "2026-03-04" });
    expect((await db.sql("SELECT id FROM t UNION ALL SELECT id FROM fresh")).flat()).toEqual(["1", "3", "3"]);
  });

  test("cancelling a load that waits for a lock ends it, and changes nothing", async () => {
    const db = await server.schema("CREATE TABLE t AS SELECT 1 AS id");
    const writer = await new pg.Client(db.url).connect();
    onTestFinished(() => writer.end());
    await writer.query("BEGIN; INSERT INTO t VALUES (2)");
    const isWaiting = async () => (await db.sql("SELECT FROM pg_locks WHERE NOT granted")).length > 0;
    const control = new AbortController();
    const failed = failure(load(db, [["t", "SELECT 3 AS id"]], { signal: control.signal }));
    await until(isWaiting);
    control.abort();
    expect((await failed).code).toBe("cancelled");
    await until(async () => !(await isWaiting()));
    expect(await db.sql("TABLE t")).toEqual([["1"]]);
  });

  test("names a column that the table lacks, and one that PostgreSQL would cut short", async () => {
    const db = await server.schema("CREATE TABLE t (amount int)");
    expect((await failure(load(db, [["t", "SELECT 1 AS amuont"]]))).message).toMatch(
      /no column amuont. Did you mean amount/,
    );
    expect((await failure(load(db, [["u", `SELECT 1 AS ${"x".repeat(64)}`]]))).message).toMatch(/63 bytes/);
  });

  test("a constraint, even a deferred one, stops every output before any is published", async () => {
    const db = await server.schema(
      "CREATE TABLE t (id int UNIQUE DEFERRABLE INITIALLY DEFERRED); INSERT INTO t VALUES (9)",
    );
    const project = makeProject({
      "onefold.yaml": {
        sources: { a: { text: "id\n1\n1\n" } },
        outputs: [
          { from: "a", file: "out.csv" },
          ...["first", "t"].map((table) => ({ from: "a", postgres: { url: db.url, table } })),
        ],
      },
    });
    const error = await failure(project.run());
    expect(error).toMatchObject({ code: "data", message: expect.stringContaining("(id)=(1) already exists") });
    expect(error.summary.committed).toBeFalsy();
    expect(await db.sql("SELECT id, to_regclass('first') FROM t")).toEqual([["9", null]]);
    expect(project.exists("out.csv")).toBe(false);
  });

  test("follows foreign keys, and never lets a replace cascade into another table", async () => {
    const db =
      await server.schema(`CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child (id int REFERENCES parent ON DELETE CASCADE);
      INSERT INTO parent VALUES (1); INSERT INTO child VALUES (1)`);
    await load(db, [
      ["child", "SELECT 2 AS id"],
      ["parent", "SELECT 2 AS id"],
    ]);
    expect((await failure(load(db, [["parent", "SELECT 2 AS id"]]))).message).toMatch(
      /would delete or change rows of child/,
    );
    expect(await db.sql("TABLE child")).toEqual([["2"]]);
  });

  test.each([
    [{ mode: "upsert" }, /needs key/],
    [{ mode: "replaceDay" }, /needs day/],
    [{ mode: "append", postgres: undefined, file: "t.csv" }, /only to an output with a PostgreSQL table/],
  ])("refuses %j", async (settings, message) => {
    const error = await failure(load(server, [["t", "SELECT 1 AS id", settings]]));
    expect(error).toMatchObject({ code: "usage", message: expect.stringMatching(message) });
  });

  test("refuses to write over a source, or over another output", async () => {
    const db = await server.schema("CREATE TABLE t AS SELECT 1 AS id");
    const overSource = {
      sources: { a: { postgres: { url: db.url, table: "t" } } },
      outputs: [{ from: "a", postgres: { url: db.url, table: `${db.name}.T` } }],
    };
    expect((await failure(run(overSource))).code).toBe("usage");
    expect(
      (
        await failure(
          load(db, [
            ["t", "SELECT 2 AS id"],
            ["T", "SELECT 3 AS id"],
          ]),
        )
      ).code,
    ).toBe("usage");
  });
});
