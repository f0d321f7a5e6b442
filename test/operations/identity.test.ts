import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { backfill, loadPipeline } from "../../src/index.js";
import { opened } from "../project/club.js";
import { csv, failure, makeProject, pluck } from "../support/project.js";
import { STATE } from "./support.js";

const MEMBERS = csv("id,email", "1,ada@example.org", "2,ADA@example.org", "3,bo@example.net");

function club({ file = "members.csv", ...settings } = {}) {
  const outputs = ["people", "people.changes", "people.history"].map((from) => ({ from, file: `${from}.jsonl` }));
  const steps = { people: { resolve: { from: "members", fields: { email: "email" }, exact: ["email"] } } };
  return makeProject({
    "members.csv": MEMBERS,
    "onefold.yaml": { keepRuns: 1, sources: { members: { file, key: "id" } }, steps, outputs, ...settings },
  });
}

test("an unchanged rerun has no changes, and its ids, history and explanations outlast the first run's pruning", async () => {
  const project = club();
  await project.run();
  const [people, history] = [project.read("people.jsonl"), project.read("people.history.jsonl")];
  expect(project.readLines("people.changes.jsonl")).toHaveLength(2);
  for (const reused of [1, 2]) expect((await project.run()).summary.reused).toBe(reused);
  expect(project.read("people.changes.jsonl")).toBe("");

  const state = await opened(project);
  expect((await state.show("people.changes")).rows).toEqual([]);
  expect((await state.explain("members:1")).records).toHaveLength(2);
  await project.run({ fullRefresh: true });
  expect(["people", "people.history", "people.changes"].map((name) => project.read(`${name}.jsonl`))).toEqual([
    people,
    history,
    "",
  ]);
});

test("a step that reads the changes is run again until they are empty", async () => {
  const project = club({ outputs: [{ from: "news", rows: true }] });
  const pipeline = JSON.parse(project.read("onefold.yaml"));
  project.save({
    "onefold.yaml": {
      ...pipeline,
      steps: { ...pipeline.steps, news: { sql: "SELECT count(*) AS n FROM people.changes" } },
    },
  });
  const runs = [await project.run(), await project.run(), await project.run()];
  expect(runs.map(({ summary, rows }) => [summary.reused, rows.news[0].n])).toEqual([
    [undefined, 2],
    [undefined, 0],
    [2, 0],
  ]);
});

test("a decision, and its undoing, each make the next run a full one", async () => {
  const project = club();
  await project.run();
  const state = await opened(project);
  await state.decide("same", "members:1", "members:3");
  await project.run();
  expect(pluck(project.readLines("people.jsonl"), "record_count")).toEqual([3]);
  await state.undo(1);
  await project.run();
  expect(pluck(project.readLines("people.jsonl"), "record_count")).toEqual([2, 1]);
});

test("a run refuses to issue ids afresh when the folder that held them is gone", async () => {
  const project = club();
  await project.run();
  rmSync(project.path(`${STATE}/runs/1`), { recursive: true });
  expect((await failure(project.run())).message).toMatch(/held the entity ids\. Restore it/);
});

test("a backfill may carry ids forward through the days, but not back", async () => {
  const project = club({ file: "{date}.csv", outputs: [] });
  project.save({ "2031-01-01.csv": MEMBERS, "2031-01-02.csv": MEMBERS });
  const fill = async () =>
    backfill(await loadPipeline(project.path("onefold.yaml")), { from: "2031-01-01", to: "2031-01-02" });
  expect(await fill()).toHaveLength(2);
  expect((await failure(fill())).message).toMatch(/ids for 2031-01-02, and going back to 2031-01-01 would retire them/);
});
