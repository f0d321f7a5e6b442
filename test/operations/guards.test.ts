import { describe, expect, test } from "vitest";
import { csv, failure, makeProject, pluck } from "../support/project.js";
import { copying, copyProject, parts } from "./support.js";

/** The run that follows a good one, with these files changed. */
async function nextRun(project, files, options = {}) {
  await project.run();
  project.save(files);
  return project.run(options);
}

describe("a source that shrinks", () => {
  test.each([
    [0, "parts: the source came back empty, where run 1 read 10."],
    [4, "parts: the source has 4 rows, where run 1 read 10."],
  ])("to %i of 10 rows stops every run until it is allowed", async (rows, message) => {
    const project = copyProject();
    const error = await failure(nextRun(project, { "parts.csv": parts(rows) }));
    expect([error.code, pluck(error.summary.violations, "code")]).toEqual(["data", ["shrink"]]);
    expect(error.message).toBe(
      `${message} If that is right, run once with --allow-shrink, or set allowShrink: true on the source.`,
    );
    await failure(project.run());
    expect(project.read("out.csv")).toBe(parts(10));

    expect((await project.cli(["run", "--allow-shrink"])).stderr).toContain(`warning: ${message}`);
    expect(project.read("out.csv")).toBe(parts(rows));
    expect((await project.run({ fullRefresh: true })).summary.warnings).toEqual([]);
  });

  test.each([
    ["to exactly half", {}, { "parts.csv": parts(5) }],
    ["with allowShrink", { allowShrink: true }, { "parts.csv": parts(0) }],
    ["only by a new where", {}, { "onefold.yaml": copying({}, { where: "id = '1'" }) }],
  ])("%s passes", async (_, source, files) => {
    expect((await nextRun(copyProject({}, source), files)).summary.warnings).toEqual([]);
  });

  test("is stopped under --full-refresh too", async () => {
    const error = await failure(nextRun(copyProject(), { "parts.csv": parts(0) }, { fullRefresh: true }));
    expect(error.message).toMatch(/came back empty/);
  });

  test("a dated file may be small, but not empty", async () => {
    const project = copyProject({}, { file: "{date}.csv" });
    project.save({
      "2031-05-01.csv": parts(50),
      "2031-05-02.csv": parts(1),
      "2031-05-03.csv": parts(0),
      "2031-05-04.csv": parts(0),
    });
    for (const date of ["2031-05-01", "2031-05-02"]) await project.run({ date });
    expect((await failure(project.run({ date: "2031-05-03" }))).message).toMatch(/came back empty for 2031-05-03/);
    await project.run({ date: "2031-05-03", allowShrink: true });
    await project.run({ date: "2031-05-03", fullRefresh: true });
    expect((await failure(project.run({ date: "2031-05-04" }))).message).toMatch(/came back empty for 2031-05-04/);
  });

  test("a source filtered by day may be small, but must have the day", async () => {
    const project = copyProject({}, { day: "sold", columns: { sold: "date" }, where: "id <> 'void'" });
    project.save({ "parts.csv": csv("id,sold", ...Array(9).fill("a,2031-05-01")) });
    await project.run({ date: "2031-05-01" });
    project.save({ "parts.csv": csv("id,sold", "b,2031-05-02", "void,2031-05-03") });
    for (const date of ["2031-05-02", "2031-05-03"]) await project.run({ date });
    expect((await failure(project.run({ date: "2031-05-04" }))).message).toMatch(/has 2 rows, but none for 2031-05-04/);
  });
});

describe("columns that drift", () => {
  const BEFORE = csv("id,phone,town", "1,555,Ayr");
  const people = (settings = {}, source = {}) =>
    makeProject({ "parts.csv": BEFORE, "onefold.yaml": copying(settings, source) });
  const changesIn = ({ summary }) => summary.warnings.flatMap(({ samples }) => samples);

  test("a new order or letter case is no drift", async () => {
    expect(changesIn(await nextRun(people(), { "parts.csv": csv("TOWN,id,Phone", "Ayr,1,555") }))).toEqual([]);
  });

  test("an added column is reported once, even if select leaves it out", async () => {
    const project = people({}, { select: { id: "id" } });
    const result = await nextRun(project, { "parts.csv": csv("id,phone,town,fax", "1,555,Ayr,556") });
    expect(result.summary.warnings).toMatchObject([
      { code: "drift", message: "the column fax has been added since run 1." },
    ]);
    expect((await project.run()).summary.warnings).toEqual([]);
  });

  test("a retyped column is reported, unless the pipeline retyped it", async () => {
    const project = copyProject({}, { file: "parts.jsonl" });
    project.save({ "parts.jsonl": csv('{"id":1,"size":3}') });
    const result = await nextRun(project, { "parts.jsonl": csv('{"id":1,"size":"large"}') });
    expect(changesIn(result)).toEqual([{ change: "retyped", column: "size", was: "integer", now: "text" }]);
    expect(changesIn(await nextRun(people(), { "onefold.yaml": copying({}, { columns: { id: "integer" } }) }))).toEqual(
      [],
    );
  });

  test("a dropped column that reaches no output is only reported", async () => {
    const result = await nextRun(people({}, { select: { id: "id" } }), { "parts.csv": csv("id,town", "1,Ayr") });
    expect(changesIn(result)).toEqual([{ change: "dropped", column: "phone" }]);
  });

  test("one that a union would fill with nulls stops the run, until it is allowed", async () => {
    const sources = { parts: { file: "parts.csv" }, more: { text: BEFORE } };
    const project = people({
      sources,
      steps: { all: { union: ["parts", "more"] } },
      outputs: [{ from: "all", file: "out.csv" }],
    });
    const error = await failure(nextRun(project, { "parts.csv": csv("id,town", "1,Ayr") }));
    expect(error.message).toMatch(
      /phone has been dropped since run 1\. It reaches the output of all.*optional: true.*--allow-dropped/,
    );
    expect((await project.cli(["run", "--allow-dropped"])).status).toBe(0);
    await project.run({ fullRefresh: true });
    expect(project.read("out.csv")).toBe(csv("id,town,phone", "1,Ayr,", "1,Ayr,555"));
  });

  test.each([
    ["id,town,extra,Phone Number", "Phone Number"],
    ["fone,id,town,extra", "fone"],
    ["id,mobile,town,extra", "mobile"],
  ])("%s gets the likely rename, and the remedy works", async (header, renamed) => {
    const project = people();
    const error = await failure(nextRun(project, { "parts.csv": csv(header, "1,2,3,4") }));
    expect(error.message).toContain(`is likely now ${renamed}.`);
    expect(error.message).toContain(`"phone: { from: ${renamed} }"`);
    project.save({ "onefold.yaml": copying({}, { columns: { phone: { from: renamed } } }) });
    expect(changesIn(await project.run())).toEqual([{ change: "added", column: "extra" }]);
  });

  test("a rename in the pipeline is no drift, and neither is an empty JSON reply that is allowed", async () => {
    expect(
      changesIn(await nextRun(people(), { "onefold.yaml": copying({}, { columns: { city: { from: "town" } } }) })),
    ).toEqual([]);
    const project = copyProject({}, { file: "parts.json", allowShrink: true });
    project.save({ "parts.json": [{ id: 1, size: 3 }] });
    expect(changesIn(await nextRun(project, { "parts.json": [] }))).toEqual([]);
    expect(project.read("out.csv")).toBe(csv("id,size"));
    project.save({ "parts.json": [{ id: 1 }] });
    expect((await failure(project.run())).message).toMatch(/size has been dropped/);
  });
});
