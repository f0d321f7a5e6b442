import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";

async function written(values) {
  const project = makeProject();
  await project.runObject({
    sources: { a: { rows: values.map((v) => ({ v })) } },
    outputs: [{ from: "a", file: "a.csv" }],
  });
  return project.read("a.csv").split("\n").slice(1, -1);
}

test("a formula is escaped behind spaces, in full width, and when it is only arithmetic", async () => {
  const formulas = [" =1+1", "＝1+1", "＠SUM(A1)", "-1+1", "+2+3", "-4/2"];
  const harmless = ["-1.5e3", " -7", "-5%", "+44 (0)20 7946-0018 x12", "@kit", "-", " a"];
  expect(await written([...formulas, ...harmless])).toEqual([...formulas.map((text) => `'${text}`), ...harmless]);
});

test("a null alone in its row is not an empty line", async () => {
  expect(await written([1, null, 2])).toEqual(["1", '""', "2"]);
});
