import { describe, expect, test } from "vitest";
import { check, run } from "../../src/index.js";
import { hasPostgres, usePostgres } from "../support/postgres.js";
import { until } from "../support/postgres-server.js";
import { failure, pluck } from "../support/project.js";

const pipelineOf = (source, more = {}) => ({ sources: { t: source }, outputs: [{ from: "t", rows: true }], ...more });

describe.runIf(hasPostgres)("a PostgreSQL source", () => {
  const server = usePostgres();
  const select = (query, keys = {}) => run(pipelineOf({ postgres: { url: server.url, query }, ...keys }));

  test("keeps every digit, microsecond and space, whatever the role's own settings", async () => {
    const hostile = "-cDateStyle=SQL,DMY -cextra_float_digits=-3 -cTimeZone=Asia/Tokyo -cbytea_output=escape";
    const query = `SELECT 9223372036854775807 AS big, 7::int2 AS small, 12345678901234567890.123456789::numeric AS exact,
      1.5::numeric(6, 2) AS fixed, 1200::numeric(2, -2) AS hundreds, 12.5::money AS cash, 0.1::float8 + 0.2 AS sum,
      0.1::float4 AS single, true AS flag, DATE '2026-03-04' AS day, TIMESTAMP '2026-03-29 02:30:00.000001' AS wall,
      TIMESTAMPTZ '2026-03-04 23:30:00.123456-05' AS instant, 'infinity'::timestamptz AS never, '' AS empty,
      NULL::text AS missing, E' a,"b"\\r\\n' AS awkward, 'ab'::char(5) AS padded, ARRAY['x', NULL] AS list,
      '{"n": 12345678901234567890}'::jsonb AS doc, INTERVAL '90 minutes' AS span, '\\x00ff'::bytea AS bytes`;
    const url = `${server.url}?options=${encodeURIComponent(hostile)}`;
    const { rows } = await run(pipelineOf({ postgres: { url, query } }, { timezone: "Europe/Berlin" }));
    expect(rows.t).toEqual([
      {
        big: "9223372036854775807",
        small: 7,
        exact: "12345678901234567890.123456789",
        fixed: "1.50",
        hundreds: "1200",
        cash: "12.50",
        sum: 0.30000000000000004,
        single: 0.1,
        flag: true,
        day: "2026-03-04",
        wall: "2026-03-29T02:30:00.000001",
        instant: "2026-03-05T04:30:00.123456Z",
        never: "infinity",
        empty: "",
        missing: null,
        awkward: ' a,"b"\r\n',
        padded: "ab",
        list: ["x", null],
        doc: { n: "12345678901234567890" },
        span: "PT1H30M",
        bytes: "\\x00ff",
      },
    ]);
  });

  test("keeps the null, empty and marker-like rows of a single column", async () => {
    const { rows } = await select("SELECT unnest(ARRAY[NULL, '', '\\.', '#b', NULL]) AS v");
    expect(pluck(rows.t, "v")).toEqual([null, "", "\\.", "#b", null]);
  });

  test("gives a plain numeric its longest fraction, and keeps one that is too long as text", async () => {
    const { rows, summary } = await select("SELECT * FROM (VALUES (1.5, 1e40), (-0.125, 0.5)) AS v(a, b)");
    expect(rows.t).toEqual([
      { a: "1.500", b: `1${"0".repeat(40)}` },
      { a: "-0.125", b: "0.5" },
    ]);
    expect(summary.warnings).toMatchObject([{ code: "precision", samples: [{ column: "b" }] }]);
  });

  test.each([
    ["'NaN'::numeric", "NaN"],
    ["'NaN'::numeric(5, 2)", "NaN"],
    ["DATE '0044-03-15 BC'", "0044-03-15 BC"],
    ["TIMESTAMP '0044-03-15 BC'", "0044-03-15 00:00:00 BC"],
    ["TIMESTAMPTZ '0044-03-15 BC'", "0044-03-15 00:00:00+00 BC"],
  ])("sets aside a row that holds %s", async (value, text) => {
    const { rows, summary } = await select(`VALUES (1, NULL), (2, ${value})`, { maxRejects: 1 });
    expect(rows.t).toEqual([{ column1: 1, column2: null }]);
    expect(summary.tables.t).toMatchObject({ read: 2, rejected: 1 });
    expect(summary.warnings[0].samples).toMatchObject([{ _row: "2", reason: expect.stringContaining(`"${text}"`) }]);
  });

  test("reads a large cell, and refuses a row past the limit", async () => {
    const { rows } = await select("SELECT U&'\\FEFF' || repeat('x', 12000000) AS v FROM generate_series(1, 4)", {
      select: { size: "length(v)" },
    });
    expect(pluck(rows.t, "size")).toEqual(Array(4).fill(12_000_001));
    const error = await failure(select("SELECT repeat('x', 40000000) AS v"));
    expect(error.message).toMatch(/past the limit for a row/);
  });

  test("takes a query as people write it, with repeated names and its own order", async () => {
    const { rows } = await select(
      "SELECT n, -n AS n FROM generate_series(1, 2) AS n ORDER BY 1 DESC; -- newest first\n",
    );
    expect(rows.t).toEqual([
      { n: 2, n_2: -2 },
      { n: 1, n_2: -1 },
    ]);
  });

  test("finds a table by its exact name, by its lower case, or in a schema", async () => {
    const db = await server.schema(
      `CREATE TABLE "Odd; ""x"".y" AS SELECT 1 AS v; CREATE TABLE "Sales" AS SELECT 2 AS v; CREATE VIEW plain AS SELECT 3 AS v`,
    );
    const read = async (table) => (await run(pipelineOf({ postgres: { url: db.url, table } }))).rows.t[0].v;
    expect(await Promise.all(['"Odd; ""x"".y"', "Sales", `${db.name}.PLAIN`].map(read))).toEqual([1, 2, 3]);
    expect(await failure(read("plane"))).toMatchObject({
      code: "io",
      message: expect.stringContaining("Did you mean plain?"),
    });
  });

  test("cannot write", async () => {
    const db = await server.schema(`CREATE TABLE kept AS SELECT 1 AS v;
      CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM kept RETURNING v'`);
    for (const query of [
      "SELECT wipe()",
      "DELETE FROM kept RETURNING v",
      "SELECT 1) a; COMMIT; DELETE FROM kept; SELECT * FROM (SELECT 1",
    ]) {
      expect((await failure(run(pipelineOf({ postgres: { url: db.url, query } })))).code).toBe("usage");
    }
    expect(await db.sql("TABLE kept")).toEqual([["1"]]);
  });

  test.each([
    ["Europe/Berlin", "2026-10-25", 25],
    ["Europe/Berlin", "2026-03-29", 23],
    ["America/Havana", "2026-11-01", 25],
    ["America/Santiago", "2026-09-06", 23],
    ["Asia/Kathmandu", "2026-03-04", 24],
    ["Pacific/Kiritimati", "2026-03-04", 24],
  ])("fetches only the business day in %s on %s", async (timezone, date, hours) => {
    const query = "SELECT t FROM generate_series(TIMESTAMPTZ '2026-01-01Z', '2026-12-31Z', '30 minutes') AS t";
    const source = {
      postgres: { url: server.url, query },
      day: "at",
      columns: { at: { from: "t", type: "timestamp" } },
    };
    const { summary } = await run(pipelineOf(source, { timezone }), { date });
    expect(summary.tables.t).toMatchObject({ read: hours * 2, rows: hours * 2 });
  });

  test("pushes day down on native columns only", async () => {
    const query = `SELECT t, t::date AS d, to_char(t, 'MM/DD/YYYY') AS written
      FROM unnest('{2026-03-03 23:59:59.999999, 2026-03-04, 2026-03-04 23:59:59.999999, 2026-03-05}'::timestamp[]) AS t`;
    const figures = async (day) => {
      const source = {
        postgres: { url: server.url, query },
        day,
        columns: { written: { type: "date", format: "MM/DD/YYYY" } },
      };
      return (await run(pipelineOf(source, { timezone: "Asia/Tokyo" }), { date: "2026-03-04" })).summary.tables.t;
    };
    expect(await figures("t")).toMatchObject({ read: 2, rows: 2 });
    expect(await figures("d")).toMatchObject({ read: 2, rows: 2 });
    expect(await figures("written")).toMatchObject({ read: 4, rows: 2, filtered: 2 });
  });

  test("check reads only the first rows", async () => {
    const source = {
      postgres: { url: server.url, query: "SELECT 1 / (5000 - n) AS v FROM generate_series(1, 5000) AS n" },
    };
    expect((await check(pipelineOf(source))).status).toBe("succeeded");
    expect((await failure(run(pipelineOf(source)))).message).toMatch(/division by zero/);
  });

  test("cancelling stops the query on the server too", async () => {
    const sleeping = async () =>
      (await server.sql("SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'")).length > 0;
    const control = new AbortController();
    const source = { postgres: { url: server.url, query: "SELECT pg_sleep(600)" } };
    const failed = failure(run(pipelineOf(source), { signal: control.signal }));
    await until(sleeping);
    control.abort();
    expect((await failed).code).toBe("cancelled");
    await until(async () => !(await sleeping()));
  });
});
