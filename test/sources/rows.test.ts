import { expect, test } from "vitest";
import { run } from "../../src/index.js";
import { failure, pluck } from "../support/project.js";

const read = (rows, settings = {}, options = {}) =>
  run(
    {
      timezone: "Asia/Tokyo",
      sources: { t: { rows, ...settings } },
      outputs: [
        { from: "t", rows: true },
        { from: "t.rejects", rows: true },
      ],
    },
    options,
  );

const TREES = [
  { id: 1, site: { plot: "Å" } },
  { id: 2, note: 'say "oak"\n' },
];

test.each([
  ["an array", () => TREES],
  ["an iterable", () => new Set(TREES)],
  [
    "an async iterable",
    async function* () {
      yield* TREES;
    },
  ],
])("%s is read", async (_, rows) => {
  expect((await read(rows())).rows.t).toEqual([
    { id: 1, site__plot: "Å", note: null },
    { id: 2, site__plot: null, note: 'say "oak"\n' },
  ]);
});

test("values that JSON lacks are kept", async () => {
  const at = new Date("2026-03-01T23:30:00.250Z");
  const row = {
    big: 2n ** 62n,
    tiny: 1e-7,
    seen: { at },
    set: new Set([1]),
    map: new Map([["k", 1]]),
    url: new URL("x:y"),
    gone: undefined,
  };
  const { rows } = await read([row], { add: { hour: "hour(seen__at)" } });
  expect(rows.t).toEqual([
    {
      big: "4611686018427387904",
      tiny: "0.0000001",
      seen__at: "2026-03-01T23:30:00.25Z",
      set: [1],
      map__k: 1,
      url: "x:y",
      gone: null,
      hour: 8,
    },
  ]);
});

test("dates among other text stay text", async () => {
  const { rows } = await read([{ at: new Date(0) }, { at: "soon" }]);
  expect(pluck(rows.t, "at")).toEqual(["1970-01-01T00:00:00.000Z", "soon"]);
});

test("what no column can hold is a reject, never a silent null", async () => {
  const { rows } = await read([{ n: 1 }, { n: Number.NaN }, { a: { b: new Date("") } }, 5, { s: "\ud800" }], {
    maxRejects: 4,
  });
  expect(rows.t).toEqual([{ n: 1 }]);
  expect(pluck(rows["t.rejects"], "reason").join("\n")).toMatch(
    /n is NaN.*\na__b is an invalid Date.*\n5 is not an object.*\n.*surrogate/,
  );
});

test("a row that contains itself is refused", async () => {
  const loop = { next: {} };
  loop.next = loop;
  expect((await failure(read([{ n: 1 }, loop]))).message).toMatch(/Row 2 .*contain itself/);
});

test("an iterable that throws fails the run, and an endless one can be cancelled", async () => {
  const controller = new AbortController();
  function* rows(then) {
    for (let n = 1; ; n++) yield n === 3 ? { n: then() } : { n };
  }
  const broken = await failure(read(rows(() => JSON.parse("{"))));
  expect(broken).toMatchObject({ code: "io", message: expect.stringContaining("row 3") });
  const stopped = await failure(
    read(
      rows(() => void setTimeout(() => controller.abort())),
      {},
      { signal: controller.signal },
    ),
  );
  expect(stopped.code).toBe("cancelled");
});
