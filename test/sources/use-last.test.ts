import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { csv, failure, makeProject } from "../support/project.js";

function projectWith(source, file = "a.csv") {
  const project = makeProject({
    [file]: csv("id,on", "1,2026-03-04", "2,2026-03-05"),
    "onefold.yaml": {
      sources: { a: { file, columns: { on: "date" }, onUnreachable: "useLast", ...source } },
      steps: { built: { from: "a" } },
      outputs: [{ from: "built", file: "out.csv" }],
    },
  });
  return { ...project, lose: () => rmSync(project.path(file)) };
}

test("the last good copy is used, marked stale downstream, and its age is told", async () => {
  const project = projectWith({ maxRejects: 0 });
  await project.run();
  const good = project.read("out.csv");
  project.save({ "a.csv": csv("id,on", "1,2026-03-04", "2,never") });
  expect((await failure(project.run())).code).toBe("data");
  project.lose();
  const { summary } = await project.run();
  expect(project.read("out.csv")).toBe(good);
  expect(summary.tables).toMatchObject({ a: { read: 2, stale: true }, built: { stale: true } });
  expect(summary.warnings).toMatchObject([
    { code: "stale", message: expect.stringMatching(/\d+ minutes? old.*a.csv does not exist/) },
  ]);
  expect((await project.run()).summary.warnings[0].samples).toEqual(summary.warnings[0].samples);
});

test("without a copy the outage fails the run", async () => {
  const project = projectWith({});
  project.lose();
  expect(await failure(project.run())).toMatchObject({ code: "io", message: expect.stringContaining("no copy") });
});

test.each([
  ["day", { day: "on" }, "a.csv"],
  ["where", { where: `"on" = '{date}'` }, "a.csv"],
  ["{date}", { file: "a-{date}.csv" }, "a-2026-03-04.csv"],
])("a source that uses %s has a copy for its own business day only", async (_, source, file) => {
  const project = projectWith(source, file);
  await project.run({ date: "2026-03-04" });
  project.lose();
  expect((await project.run({ date: "2026-03-04" })).summary.tables.a.stale).toBe(true);
  expect((await failure(project.run({ date: "2026-03-05" }))).code).toBe("io");
});
