import { expect, test } from "vitest";
import { connectedGroups } from "../../src/engines/spark/matcher/components.js";
import { csv, pluck } from "../support/project.js";
import { rowsOf, twinProjects, withEngines } from "./both-engines.js";

/** Each case is a label and a function from a dialect to an expression, which both engines must evaluate alike. */
function expectAlike(cases, timezone = "UTC") {
  return withEngines(async (...engines) => {
    const [cluster, local] = await Promise.all(
      engines.map(async (engine) => {
        const list = cases.map(([, make], at) => `${make(engine.dialect)} AS c${at}`);
        const [row] = await engine.query(`SELECT ${list.join(", ")}`);
        return cases.map(([label], at) => [label, row[`c${at}`]]);
      }),
    );
    expect(cluster).toEqual(local);
  }, timezone);
}

test("values are spelt alike", () => {
  const spelt = (type, scale, texts) =>
    texts.map((text) => [
      text,
      (dialect) => dialect.asText(`CAST('${text}' AS ${dialect.typeName({ type, scale })})`, { type, scale }),
    ]);
  const floats = "0 -1.5 0.1 0.0001 0.00001234 12345678.9 1e7 1e15 1e16 -1.25e21 1e-100 NaN Infinity -Infinity";
  return expectAlike(
    [
      ...spelt("float", undefined, floats.split(" ")),
      ...spelt("decimal", 9, ["0", "0.00000001", "-12.5"]),
      ...spelt("date", undefined, ["1582-10-10", "2026-02-28"]),
      ...spelt("timestamp", undefined, ["2026-03-29 02:30:00", "1500-01-01 00:00:00.12"]),
      ...spelt("timestamptz", undefined, [
        "2026-10-25 00:30:00Z",
        "2026-10-25 01:30:00.000001Z",
        "2026-07-01 12:00:00",
      ]),
    ],
    "Europe/Berlin",
  );
});

test("text stays text", () => {
  const texts = [
    "it's",
    "a\\b\\",
    "\\'",
    `$\{user.home}`,
    "-- /* ;",
    "\u00a0 x\t\u3000",
    'q"\n\u0001é🙂',
    "a\0b",
    "%_",
  ];
  return expectAlike(
    texts.flatMap((text) => [
      [text, ({ literal }) => literal(text)],
      [`trim ${text}`, ({ literal, trim }) => trim(literal(text))],
      [`array ${text}`, ({ literal, jsonArray }) => jsonArray([literal(text), "CAST(NULL AS STRING)"])],
      [`object ${text}`, ({ literal, jsonObject }) => jsonObject([[text.replace("\0", ""), literal(text)]])],
    ]),
  );
});

test("regular expressions match the same text", () => {
  const patterns = String.raw`^\d+$ ^.+$ (?i)^é$ ^[[:alpha:]]+$ [^[:digit:]$] ^\p{Greek}+$ ^\pL\P{Lu} (?P<a_b>b)$ [a&&b] [[] a{ (?m)^b$ \$ []a]`;
  const texts = ["12", "12\n", "a\rb", "É", "ab", "$", "αβ", "&", "[", "a{", "a\nb\nc", "]"];
  return expectAlike(
    patterns
      .split(" ")
      .flatMap((pattern) =>
        texts.map((text) => [`${pattern} on ${text}`, ({ literal, extract }) => extract(literal(text), pattern, 0)]),
      ),
  );
});

test("connected groups are found along a chain, and kept apart", () =>
  withEngines(async (cluster) => {
    const edges = "(SELECT id AS __left, id + 1 AS __right FROM range(119) WHERE id NOT IN (1, 4))";
    const groups = await cluster.query(
      `SELECT min(__vertex) AS first, count(*) AS size FROM ${await connectedGroups(cluster, edges)} GROUP BY __group ORDER BY 1`,
    );
    expect(groups).toEqual([
      { first: "0", size: "2" },
      { first: "2", size: "3" },
      { first: "5", size: "115" },
    ]);
  }));

test("wall times at a change of the clocks become the same instants", async () => {
  const times = ["03-29 02:30:00", "10-25 01:59:59", "10-25 02:30:00", "10-25 02:30:00+02:00", "10-25 03:00:00"];
  const { rows } = await twinProjects({
    timezone: "Europe/Berlin",
    sources: {
      a: {
        text: csv("written,wall", ...times.map((time) => `2026-${time},2026-${time}`)),
        columns: { wall: "timestamp" },
      },
    },
    steps: { b: { from: "a", columns: { written: "timestamptz", wall: "timestamptz" } } },
    outputs: rowsOf("b"),
  }).runAlike();
  expect(pluck(rows.b, "written").slice(2, 4)).toEqual(["2026-10-25T01:30:00Z", "2026-10-25T00:30:00Z"]);
});
