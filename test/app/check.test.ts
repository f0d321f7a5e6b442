import { expect, test } from "vitest";
import { check } from "../../src/index.js";
import { csv, failure, makeProject } from "../support/project.js";

const numbers = Array.from({ length: 1500 }, (_, at) => `${at},${at}`);

test("check tells of rejects and broken rules that will fail the run", async () => {
  const contract = { range: { n: { min: 1 } }, minRows: 1200 };
  const a = { text: csv("id,n", ...numbers, "x,many"), columns: { n: "integer" }, contract };
  expect((await check({ sources: { a } })).warnings.map(({ code }) => code)).toEqual(["rejects", "range"]);
});

test("check does not fail for a partner that is beyond its first rows", async () => {
  const sources = { a: { text: csv("id", "1400") }, b: { text: csv("id,n", ...numbers) } };
  const steps = { j: { join: { left: "a", right: "b", key: "id" }, key: "n" } };
  expect((await check({ sources, steps })).status).toBe("succeeded");
});

test("check finds a file that cannot be written, and makes no folder", async () => {
  const project = makeProject({ "taken.csv/x": "" });
  const to = (file) =>
    check({ folder: project.folder, sources: { a: { text: "n\n1\n" } }, outputs: [{ from: "a", file }] });
  await to("new/deep/a.csv");
  expect(project.exists("new")).toBe(false);
  expect((await failure(to("taken.csv"))).message).toContain("it is a folder");
  expect((await failure(to("taken.csv/x/a.csv"))).message).toContain("a part of its path is a file");
});

test("the whole table of an incremental source is not appended on every run", async () => {
  const postgres = { url: "postgres://127.0.0.1/unused", table: "t" };
  const pipeline = {
    sources: { a: { postgres, key: "id", incremental: { cursor: "id" } } },
    steps: { b: { from: "a" } },
    outputs: [{ from: "b", postgres: { ...postgres, table: "u" }, mode: "append" }],
  };
  expect((await failure(check(pipeline))).message).toContain("Use mode: upsert");
});
