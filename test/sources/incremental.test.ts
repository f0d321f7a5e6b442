import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { lookBack } from "../../src/sources/copy/watermark.js";
import { serve } from "../support/api.js";
import { hasPostgres, usePostgres } from "../support/postgres.js";
import { failure, makeProject, pluck } from "../support/project.js";

/** Runs one source with state, night after night. Each run may change its settings. */
function nightly(source, more = {}) {
  const project = makeProject();
  return async (changes = {}, options = {}) => {
    const pipeline = {
      state: "state",
      keepRuns: 1,
      sources: { t: { ...source, ...changes } },
      outputs: [{ from: "t", rows: true }],
      ...more,
    };
    const { rows, summary } = await project.runObject(pipeline, options);
    return { rows: rows.t, figures: summary.tables.t, warnings: summary.warnings };
  };
}

test.each([
  ["2026-03-01T00:10:00.123456+05:30", "15m", "2026-02-28T23:55:00.123456+05:30"],
  ["2026-03-01 10:00:00", "1.5 hours", "2026-03-01 08:30:00"],
  ["2026-03-01", "1h", "2026-02-28"],
  ["9007199254740993", "2", "9007199254740991"],
  ["1700000000.25", "60", "1699999940.25"],
])("%s less a lookback of %s is %s", (watermark, lookback, expected) => {
  expect(lookBack(watermark, lookback)).toBe(expected);
});

test.each([
  [{ text: "id\n1\n", key: "id" }, /only to a postgres or http source/],
  [{ postgres: { url: "unused", table: "t" } }, /needs key/],
  [{ postgres: { url: "unused", table: "t" }, key: "id", add: { id: "a || b" } }, /id is computed/],
  [{ http: { url: "unused" }, key: "id" }, /needs \{cursor\}/],
])("incremental refuses %j", async (source, message) => {
  const error = await failure(nightly({ ...source, incremental: { cursor: "id" } })());
  expect(error).toMatchObject({ code: "usage", message: expect.stringMatching(message) });
});

describe.runIf(hasPostgres)("an incremental PostgreSQL source", () => {
  const server = usePostgres();

  async function customers(incremental = {}, keys = {}) {
    const db = await server.schema(`CREATE TABLE t (id int, name text, changed timestamptz, gone bool);
      INSERT INTO t VALUES (1, 'a', '2020-01-01Z'), (2, 'b', '2020-01-02Z'), (3, 'c', '2020-01-03Z')`);
    const source = {
      postgres: { url: db.url, table: "t" },
      key: "id",
      incremental: { cursor: "changed", ...incremental },
      ...keys,
    };
    return { db, run: nightly(source) };
  }

  test("fetches only changes, and folds updates, inserts and deletions into place", async () => {
    const { db, run } = await customers({ deleted: "gone", lookback: 0 });
    await run();
    await db.sql(`UPDATE t SET name = 'A', changed = '2020-01-04Z' WHERE id = 1; INSERT INTO t VALUES (4, 'd', '2020-01-05Z');
      UPDATE t SET gone = true, changed = '2020-01-04Z' WHERE id = 3`);
    const { rows, figures } = await run();
    expect(pluck(rows, "name")).toEqual(["A", "b", "d"]);
    expect(figures).toMatchObject({ fetched: 3, read: 4, filtered: 1, rows: 3 });
    expect(await run()).toMatchObject({ rows, figures: { fetched: 1 } });
  });

  test("lookback catches a late commit exactly once", async () => {
    const { db, run } = await customers({ lookback: "3h" });
    await run();
    await db.sql("INSERT INTO t VALUES (4, 'late', '2020-01-02 21:00Z')");
    await run();
    expect(pluck((await run()).rows, "name")).toEqual(["a", "b", "c", "late"]);
  });

  test("by default misses no row that is a little late, undated, or behind one dated in the future", async () => {
    const { db, run } = await customers();
    await db.sql("INSERT INTO t VALUES (4, 'future', '2999-01-01Z')");
    await run();
    await db.sql(
      "INSERT INTO t VALUES (5, 'late', '2020-01-02 23:30Z'), (6, 'undated', NULL), (7, 'next', '2020-01-04Z')",
    );
    expect(pluck((await run()).rows, "id")).toEqual([1, 2, 3, 4, 5, 6, 7]);
  });

  test("a failed run moves no watermark", async () => {
    const { db, run } = await customers();
    await run();
    await db.sql("INSERT INTO t VALUES (4, 'd', '2020-02-01Z'), (5, 'e', '2020-03-01Z')");
    await failure(run({ contract: { minRows: 100 } }));
    expect((await run()).figures).toMatchObject({ fetched: 3, rows: 5 });
  });

  test("starts over on fullRefresh, on a new definition and on an altered table, but not on a new password", async () => {
    const { db, run } = await customers({ initial: "2020-01-02" });
    expect((await run()).figures.fetched).toBe(2);
    await db.sql("CREATE ROLE other LOGIN SUPERUSER PASSWORD 'first-one'");
    const login = (password) => ({ postgres: { url: db.url.replace(/\/\/.*@/, `//other:${password}@`), table: "t" } });
    expect((await run(login("first-one"))).figures.fetched).toBe(2);
    await db.sql("ALTER ROLE other PASSWORD 'second-one'");
    const rerun = (options = {}) => run(login("second-one"), options);
    expect((await rerun()).figures.fetched).toBe(1);
    await db.sql("ALTER TABLE t ADD tier int DEFAULT 7");
    expect(pluck((await rerun()).rows, "tier")).toEqual([7, 7]);
    await db.sql("DELETE FROM t WHERE id = 2");
    expect(pluck((await rerun()).rows, "id")).toEqual([2, 3]);
    expect(pluck((await rerun({ fullRefresh: true })).rows, "id")).toEqual([3]);
  });

  test("keeps every day's rows in its copy when day picks one", async () => {
    const { run } = await customers({}, { day: "changed" });
    await run({}, { date: "2020-01-03" });
    expect(pluck((await run({}, { date: "2020-01-01" })).rows, "id")).toEqual([1]);
  });

  test("gives what a full read gives, after any changes", async () => {
    const change = fc.record({
      id: fc.integer({ min: 1, max: 6 }),
      amount: fc.constantFrom("1", "2.50", "0.125", "NULL"),
      gone: fc.boolean(),
    });
    const [nights] = fc.sample(fc.array(fc.array(change, { maxLength: 4 }), { minLength: 8, maxLength: 8 }), {
      seed: 11,
      numRuns: 1,
    });
    const db = await server.schema(
      "CREATE TABLE t (shop text, no int, amount numeric, gone bool, version serial, PRIMARY KEY (shop, no))",
    );
    const source = {
      postgres: { url: db.url, table: "t" },
      columns: { id: { from: "no" } },
      key: ["shop", "id"],
      allowShrink: true,
    };
    const run = nightly({ ...source, incremental: { cursor: "version", deleted: "gone" } });
    const plain = (rows) =>
      rows.map((row) => [row.shop, row.id, row.amount && Number(row.amount), row.version].join()).sort();
    for (const changes of nights) {
      for (const { id, amount, gone } of changes) {
        await db.sql(`INSERT INTO t VALUES ('s${id % 2}', ${id >> 1}, ${amount}, ${gone}) ON CONFLICT (shop, no)
          DO UPDATE SET amount = excluded.amount, gone = excluded.gone, version = excluded.version`);
      }
      expect(plain((await run()).rows)).toEqual(plain((await nightly({ ...source, where: "NOT gone" })()).rows));
    }
  });

  test("useLast stands in for a stopped server, and not for a missing table", async () => {
    const { db, run } = await customers({ deleted: "gone" }, { onUnreachable: "useLast" });
    await db.sql("UPDATE t SET gone = true WHERE id = 1");
    const { rows } = await run();
    await server.stop();
    try {
      await run();
      expect(await run()).toMatchObject({ rows, figures: { stale: true } });
    } finally {
      await server.start();
    }
    const { figures } = await run();
    expect([figures.fetched, figures.stale]).toEqual([1, undefined]);
    await db.sql("DROP TABLE t");
    expect((await failure(run())).message).toMatch(/has no table t/);
  });
});

describe("an incremental REST source", () => {
  /** Answers with `api.records`, and notes each request's `since`. */
  async function startApi() {
    const api = { records: [], asked: [], status: 200 };
    const { url } = await serve(({ query }) => {
      api.asked.push(query.since ?? null);
      return { status: api.status, json: api.records };
    });
    const http = { url, params: { since: "{cursor}" }, retries: 0 };
    return { api, source: { http, key: "id", columns: { at: "timestamp" }, incremental: { cursor: "at" } } };
  }

  test("sends the watermark as the API spelt it, and keeps types and rows through sparse and empty replies", async () => {
    const { api, source } = await startApi();
    const run = nightly({ ...source, incremental: { cursor: "at", lookback: "10m", deleted: "removed" } });
    api.records = [
      { id: 1, score: 5, note: null, at: "2020-01-01T09:00:00+02:00" },
      { id: 2, score: 6, note: null, at: "2020-01-01T06:00:00-02:00" },
    ];
    await run();
    api.records = [];
    expect((await run()).figures).toMatchObject({ fetched: 0, rows: 2 });
    api.records = [
      { id: 3, score: null, note: 7, at: "2020-01-02T00:00:00Z" },
      { id: 2, removed: true, at: "2020-01-02T00:00:00Z" },
    ];
    const { rows } = await run();
    expect(rows.map(({ id, score, note }) => [id, score, note])).toEqual([
      [1, 5, null],
      [3, null, 7],
    ]);
    expect(api.asked).toEqual([null, "2020-01-01T05:50:00-02:00", "2020-01-01T05:50:00-02:00"]);
  });

  test("a deletion also removes an earlier version in the same reply", async () => {
    const { api, source } = await startApi();
    api.records = [
      { id: 1, at: "2020-01-02", removed: "2020-01-02" },
      { id: 1, at: "2020-01-01" },
      { id: 2, at: "2020-01-01", removed: "2020-01-01" },
      { id: 2, at: "2020-01-02" },
    ];
    const run = nightly({ ...source, incremental: { cursor: "at", deleted: "removed" } });
    expect(pluck((await run()).rows, "id")).toEqual([2]);
    api.records = [{ id: 2, at: "2020-01-03", removed: "active" }];
    expect((await failure(run())).message).toMatch(/needs a flag or a time, and removed holds "active"/);
  });

  test("starts over for a new search, and not for a new key", async () => {
    const { api, source } = await startApi();
    api.records = [{ id: 1, at: "2020-01-01" }];
    const run = nightly(source);
    for (const [keyword, api_key] of [
      ["tea", "one"],
      ["tea", "two"],
      ["mugs", "two"],
    ]) {
      await run({ http: { ...source.http, params: { since: "{cursor}", keyword, api_key } } });
    }
    expect(api.asked).toEqual([null, "2020-01-01", null]);
  });

  test("refuses an undeclared text cursor, and a lookback without a unit", async () => {
    const { api, source } = await startApi();
    api.records = [{ id: 1, at: "2020-01-01T00:00:00Z" }];
    expect((await failure(nightly({ ...source, columns: undefined })())).code).toBe("usage");
    expect((await failure(nightly({ ...source, incremental: { cursor: "at", lookback: 5 } })())).message).toMatch(
      /15m/,
    );
  });

  test("useLast stands in for a failing server, and not for a refused key", async () => {
    const { api, source } = await startApi();
    const run = nightly({ ...source, onUnreachable: "useLast" });
    api.records = [{ id: 1, at: "2020-01-01T00:00:00Z" }];
    await run();
    api.status = 503;
    expect((await run()).figures).toMatchObject({ rows: 1, stale: true });
    api.status = 401;
    expect((await failure(run())).code).toBe("io");
  });
});
