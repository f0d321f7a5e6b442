// Every store under test/fixtures must still open. scripts/make-store-fixture.mjs writes that of the current format.
import { cpSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { FORMAT_VERSION } from "../../src/store/database.js";
import { MODEL_FORMAT } from "../../src/store/resolve-files.js";
import { failure, makeProject, pluck } from "../support/project.js";
import { opened } from "./club.js";

const FIXTURES = resolve(import.meta.dirname, "../fixtures");
const MODEL = "state/runs/3/people-model.json";
const stores = readdirSync(FIXTURES).filter((name) => name.startsWith("store-format-"));

async function restored(name) {
  const folder = makeProject();
  cpSync(resolve(FIXTURES, name), folder.folder, { recursive: true });
  return { ...folder, project: await opened(folder), answers: JSON.parse(folder.read("answers.json")) };
}

test("the current format has a fixture", () => {
  expect(stores).toContain(`store-format-${FORMAT_VERSION}`);
});

describe.each(stores)("%s", (name) => {
  test("gives the runs, decisions and explanations that it gave when it was written", async () => {
    const { project, answers } = await restored(name);
    expect(pluck(await project.runs(), "run")).toEqual([3, 2, 1]);
    expect(await project.decisions()).toMatchObject(answers.decisions);
    const entities = Object.entries(answers.entities);
    expect(entities.filter(([, entity]) => entity.redirectedFrom || entity.kind === "retired")).toHaveLength(2);
    for (const [id, entity] of entities) expect(await project.explain(id)).toMatchObject(entity);
  });

  test("scores as it did, unless its model is of another format", async () => {
    const { project, answers, read } = await restored(name);
    if (JSON.parse(read(MODEL)).format !== MODEL_FORMAT) {
      expect((await failure(project.lookup(answers.probe))).message).toMatch(/Run the pipeline again/);
      return;
    }
    const remedy = "the matcher reads a stored model differently: raise MODEL_FORMAT";
    const { status, entityId, candidates } = await project.lookup(answers.probe);
    expect([status, entityId], remedy).toEqual(["known", answers.lookup.entityId]);
    expect(candidates[0].explanation.weight, remedy).toBeCloseTo(answers.lookup.candidates[0].explanation.weight, 3);
    expect((await project.review()).pairs).toHaveLength(1);
  });

  test("keeps its ids and decisions through another run", async () => {
    const { project, answers, run } = await restored(name);
    await run();
    const idsOf = (rows) => rows.map(({ key, entity_id }) => [key, entity_id]);
    expect(idsOf((await project.show("people.members")).rows)).toEqual(idsOf(answers.members));
    expect(await project.show("people.changes")).toMatchObject({ run: 4, total: 0 });
    expect(await project.decide("different", "singers:7", "singers:8")).toMatchObject({ number: 6 });
  });
});

test("a model of another format scores nothing until the next run, and its ids still answer", async () => {
  const { project, answers, save, run } = await restored(`store-format-${FORMAT_VERSION}`);
  save({ [MODEL]: { format: MODEL_FORMAT + 1, model: {} } });
  expect((await failure(project.lookup(answers.probe))).message).toMatch(/another version of Onefold/);
  expect(await project.steps()).toMatchObject([{ mergeAt: 0.88 }]);
  expect((await project.explain("singers:1")).entityId).toBe(answers.lookup.entityId);
  await run();
  expect((await project.lookup(answers.probe)).entityId).toBe(answers.lookup.entityId);
});
