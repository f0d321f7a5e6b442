import { expect, test } from "vitest";
import { run } from "../../src/index.js";
import { failure, pluck } from "../support/project.js";

const column = (type, ...values) => ({ text: `k\n${values.join("\n")}\n`, columns: { k: type } });

// Of the left values, only the first is the right one.
test.each([
  ["integer", ["7", "8"], "float", "7"],
  ["decimal", ["0.00001", "0.0001"], "float", "0.00001"],
  ["float", ["-0.0", "1e-300"], "float", "0"],
  ["decimal", ["1.5", "15.25"], "text", "1.5"],
  ["text", ["100.0", "1", "0100", "n/a"], "float", "100"],
  ["date", ["2026-01-02", "2026-01-03"], "timestamp", "2026-01-02 00:00:00"],
  ["text", ["2026-01-02 00:00:00", "2026-01-02 10:00:00"], "date", "2026-01-02"],
  ["timestamptz", ["2026-01-02T09:00:00Z", "2026-01-02T10:00:00Z"], "timestamp", "2026-01-02 10:00:00"],
  ["text", ["2026-01-02 10:00:00", "2026-01-02T10:00:00Z"], "timestamp", "2026-01-02 10:00:00"],
  ["text", ["2026-01-02T09:00:00Z", "soon"], "timestamp", "2026-01-02 10:00:00"],
  ["text", ["TRUE", "FALSE"], "boolean", "true"],
])("%s %j against %s %s, in a join and in references", async (leftType, values, rightType, value) => {
  const references = { k: { table: "b", column: "k" } };
  const { rows, summary } = await run({
    timezone: "Europe/Berlin",
    sources: {
      a: { ...column(leftType, ...values), contract: { references, severity: "warn" } },
      b: column(rightType, value),
    },
    steps: { j: { join: { left: "a", right: "b", key: "k", how: "inner" } } },
    outputs: [{ from: "j", rows: true, lineage: true }],
  });
  expect(pluck(rows.j, "_row")).toEqual([1]);
  expect(summary.warnings.find(({ code }) => code === "references").count).toBe(values.length - 1);
});

test("digits reads a whole number in a decimal column", async () => {
  const { summary } = await run({
    sources: { a: column("decimal", "7.00"), b: column("text", "E-7") },
    steps: { j: { join: { left: "a", right: "b", key: "k", normalize: "digits" } } },
  });
  expect(summary.tables.j.matched).toBe(1);
});

test("a record keeps its name when another row lengthens its key's scale", async () => {
  const { rows } = await run({
    sources: { a: { ...column("decimal", "10", "1.5", "2.125"), key: "k", add: { mail: "_row || '@example.com'" } } },
    steps: { e: { resolve: { from: "a", fields: { mail: "email" } } } },
    outputs: [{ from: "e.members", rows: true }],
  });
  expect(pluck(rows["e.members"], "key").sort()).toEqual(["1.5", "10", "2.125"]);
});

const violations = async (source, contract) => {
  const { summary } = await run({ sources: { a: { ...source, contract: { ...contract, severity: "warn" } } } });
  return summary.warnings.flatMap(({ samples }) => pluck(samples, "_row").map(Number));
};

test("a range ends with the whole of its last day, holds no NaN, and is not in numbers for text", async () => {
  const times = column("timestamp", "2026-01-31 23:00:00", "2026-02-01 00:00:00");
  expect(await violations(times, { range: { k: { max: "2026-01-31" } } })).toEqual([2]);
  const floats = { ...column("text", "1", "NaN"), add: { k: "CAST(k AS DOUBLE)" } };
  expect(await violations(floats, { range: { k: { min: 0 } } })).toEqual([2]);
  expect((await failure(violations(column("text", "9"), { range: { k: { max: 10 } } }))).code).toBe("usage");
});

test("text of only spaces is no value", async () => {
  expect(await violations({ rows: [{ k: " a" }, { k: "  " }] }, { required: ["k"] })).toEqual([2]);
});

test("totals stay exact when a sum needs more than 38 digits", async () => {
  const nearTen = `9.${"9".repeat(37)}`;
  const { summary } = await run({
    sources: { a: column({ type: "decimal", scale: 37 }, ...Array(5).fill(nearTen), "-0.5") },
  });
  expect(summary.tables.a.totals.k.kept).toBe(`49.4${"9".repeat(35)}5`);
});
