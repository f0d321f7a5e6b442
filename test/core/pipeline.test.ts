import { expect, test } from "vitest";
import { escapeTemplate } from "../../src/core/pipeline/interpolate.js";
import { parsePipelineYaml } from "../../src/core/pipeline/parse-yaml.js";
import { planOf } from "../../src/core/plan.js";
import { namesByAlias, tableReferences } from "../../src/core/sql-scan.js";

const parse = (...lines) => parsePipelineYaml(lines.join("\n"), "p.yaml");

test.each([
  [
    ["sources:", "  a:", "    file: a.csv", "    maxReject: 1"],
    /line 4: sources.a.maxReject: unknown key.*Did you mean maxRejects/,
  ],
  [
    ["sources:", "  a:", "    file: a.csv", "    columns:", "      n: interger"],
    /line 5: .*"interger".*Did you mean integer/,
  ],
  [
    ["sources:", "  a:", "    file: a.csv", "    columns:", "      n: { type: date, fromat: x }"],
    /line 5: .*Did you mean format/,
  ],
  [["sources:", "  a: { file: a.csv, text: x }"], /line 2: .*exactly one of/],
  [["sources:", "  my-table: { file: a.csv }"], /line 2: .*only letters, digits/],
  [
    ["sources:", "  a: { file: a.csv }", "steps:", "  j:", "    join: { left: a, key: k }"],
    /line 5: steps.j.join.right: is missing/,
  ],
  [["sources:", "  a: { file: ${DIR}/a.csv }"], /line 2: .*quotes/],
  [["sources:", "  a: { file: a.csv }", "  a: { file: b.csv }"], /line 3: .*unique/],
])("a mistake is named with its line: %j", (lines, message) => {
  expect(() => parse(...lines)).toThrow(message);
});

test("numbers that would lose digits stay as written", () => {
  const { sources } = parse(
    "sources:",
    "  a: { file: a.csv, contract: { minMatchRate: 0.80, values: { zip: [01234, 9007199254740993, 7] } } }",
  );
  expect(sources.a.contract).toEqual({ minMatchRate: 0.8, values: { zip: ["01234", "9007199254740993", 7] } });
});

test("the environment and the business day are filled in, but not into data", () => {
  const sources = {
    a: { file: "${DIR}/{date}.csv" },
    b: { text: "${DIR}" },
    c: { file: escapeTemplate("${X}{date}.csv") },
  };
  const plan = planOf(
    { timezone: "Pacific/Auckland", sources },
    { env: { DIR: "in" }, now: new Date("2026-02-28T12:00:00Z") },
  );
  expect(plan.pipeline.sources).toEqual({
    a: { file: "in/2026-02-28.csv" },
    b: { text: "${DIR}" },
    c: { file: "${X}{date}.csv" },
  });
  expect(() => planOf({ sources }, { env: {} })).toThrow(/sources.a.file uses \$\{DIR\}/);
  expect(() => planOf({ sources }, { env: { DIR: "" }, date: "2026-02-30" })).toThrow(/not a date/);
});

test("tables are ordered by what they read, and a circle or a wrong name is refused", () => {
  const plan = (steps) => planOf({ sources: { a: { text: "" } }, steps });
  expect(plan({ c: { from: "b" }, b: { sql: "select 1 as c from a" } }).nodes.map(({ name }) => name)).toEqual([
    "a",
    "b",
    "c",
  ]);
  expect(() => plan({ b: { from: "c" }, c: { from: "b" } })).toThrow(/b reads c reads b/);
  expect(() => plan({ b: { from: "a.reject" } })).toThrow(/Did you mean a.rejects/);
  expect(() => plan({ A: { from: "a" } })).toThrow(/alike/);
});

test.each([
  ["select a, b from t, u x join v using (k) where c in (select d from w)", ["t", "u", "v", "w"]],
  ["select extract(year from paid), 'from x' from \"T\" -- from y", ["t"]],
  ["with t as (select * from t), u as (from t) select * from t, u, v", ["t", "v"]],
  ["select * from (select 1) s, c.members where a is distinct from b order by a, b", ["c.members"]],
  ["with t(a) as (select 1), u as not materialized (from w) select * from t, u, v", ["w", "v"]],
  ["with recursive t as (select 1 union select n from t) select * from t, t.rejects", ["t.rejects"]],
  ["select * from (with t as (select 1) select * from t), t", ["t"]],
  ["select sum(a) over w from t window w as (order by a) union select 1 from w", ["t", "w"]],
  ["select $$ from x $$, e'\\' from y' from t join u on a in [b, c], unnest(d) with ordinality, v", ["t", "u", "v"]],
  ["select * from range(3) r join t on f(a, b), u", ["t", "u"]],
])("%s reads %j", (sql, names) => {
  expect(tableReferences(sql).map(({ name }) => name)).toEqual(names);
});

test("an alias leads to the names in its expression", () => {
  const uses = namesByAlias("select t.shop, round(price * units, 2) as total, (select max(n) m from u) top from t");
  expect(uses.get("total")).toEqual(expect.arrayContaining(["price", "units"]));
  expect(uses.get("top")).toContain("n");
  expect(uses.has("shop")).toBe(false);
});

test("an allowed value keeps its spelling", () => {
  const { sources } = parse("sources:", "  a: { file: a.csv, contract: { values: { paid: [True, FALSE, true] } } }");
  expect(sources.a.contract.values.paid).toEqual(["True", "FALSE", true]);
});
