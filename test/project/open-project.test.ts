import { readdirSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { NotFoundError, openProject } from "../../src/index.js";
import { csv, failure, makeProject, pluck } from "../support/project.js";
import { club, clubPipeline, FIELDS, MARA, opened, roster, TEO } from "./club.js";

describe("an open project", () => {
  test("creates nothing, needs no credentials, and picks up the first run", async () => {
    const pipeline = { ...clubPipeline({}, { file: "${ROSTER_TOKEN}.csv" }) };
    const folder = makeProject({ "desk.csv": roster(), "onefold.yaml": pipeline });
    const project = await opened(folder);
    expect([await project.runs(), await project.steps(), (await project.decisions()).total]).toEqual([[], [], 0]);
    expect(await failure(project.explain("desk:801"))).toBeInstanceOf(NotFoundError);
    expect(readdirSync(folder.folder).sort()).toEqual(["desk.csv", "onefold.yaml"]);

    await folder.run({ env: { ROSTER_TOKEN: "desk" } });
    expect(await project.steps()).toMatchObject([{ step: "people", run: 1, records: 2, entities: 2 }]);
  });

  test("answers from the last good run while another is writing, and takes a decision for the one after", async () => {
    const { project, runObject } = await club([`1,${MARA},`]);
    const during = [];
    async function* rows() {
      yield { id: 1 };
      await project.decide("same", "desk:1", "desk:801");
      during.push((await project.runs())[0].status, (await project.explain("desk:1")).run);
      throw new Error("the feed broke");
    }
    await failure(runObject({ ...clubPipeline({}, { file: undefined, rows: rows() }), state: ".onefold/club" }));
    expect(during).toEqual(["running", 1]);
    expect(pluck(await project.runs(), "status")).toEqual(["failed", "succeeded"]);
    expect(await project.show("people")).toMatchObject({ run: 1, failedSince: 2 });
    expect((await project.decisions()).pending).toBe(1);
  });

  test("keeps answering while runs replace and prune one another", async () => {
    const folder = await club([`1,${MARA},`, `2,${MARA},`]);
    folder.save({ "onefold.yaml": { ...clubPipeline(), keepRuns: 1 } });
    let running = true;
    const asking = (async () => {
      while (running) expect((await folder.project.explain("desk:1")).records).toHaveLength(2);
    })();
    for (const id of [3, 4, 5]) await folder.rerun(`1,${MARA},`, `2,${MARA},`, `${id},${TEO},`);
    running = false;
    await asking;
    expect((await folder.project.explain("desk:5")).run).toBe(4);
    expect((await failure(folder.project.show("people", { run: 1 }))).message).toMatch(/pruned/);
  });

  test("follows a state folder that is deleted and made again", async () => {
    const { project, path, rerun } = await club([`1,${MARA},`]);
    await project.explain("desk:1");
    rmSync(path(".onefold"), { recursive: true });
    await rerun(`2,${TEO},`);
    expect(await project.explain("desk:2")).toMatchObject({ run: 1 });
  });

  test("gives the same answers from its files as from memory", async () => {
    const folder = await club([`1,${MARA},L-1`, `2,${MARA},L-1`, `3,${MARA},L-3`]);
    await folder.project.warm();
    const questions = [
      (p) => p.explain("desk:1"),
      (p) => p.review(),
      (p) => p.search("oko"),
      (p) => p.lookup({ email: "marabel@example.org" }),
    ];
    for (const ask of questions) expect(await ask(await opened(folder))).toEqual(await ask(folder.project));
  });

  test("finishes its calls as it closes, and refuses later ones", async () => {
    const { project } = await club([`1,${MARA},`]);
    const [entity] = await Promise.all([project.explain("desk:1"), project.close()]);
    expect(entity.records).toHaveLength(1);
    expect((await failure(project.runs())).message).toMatch(/closed/);
    expect((await failure(openProject(clubPipeline()))).message).toMatch(/Set state/);
  });

  test("asks which of several steps is meant, and keeps their decisions apart", async () => {
    const { project, save, rerun } = await club([]);
    const pipeline = clubPipeline();
    save({
      "onefold.yaml": {
        ...pipeline,
        steps: { ...pipeline.steps, homes: { resolve: { from: "desk", fields: FIELDS } } },
      },
    });
    await rerun();
    expect((await failure(project.explain("desk:801"))).message).toMatch(/several resolve steps/);
    expect((await failure(project.explain("desk:801", { step: "home" }))).message).toMatch(/Did you mean homes/);
    await project.decide("same", "desk:801", "desk:802", { step: "homes" });
    await project.decide("different", "desk:801", "desk:802", { step: "people" });
    await rerun();
    expect(Object.fromEntries((await project.steps()).map(({ step, entities }) => [step, entities]))).toEqual({
      people: 2,
      homes: 1,
    });
    expect(pluck((await project.decisions({ step: "homes" })).decisions, "kind")).toEqual(["same"]);
  });

  test("answers about a step without records", async () => {
    const { project } = await club([], {}, { where: "false" });
    expect((await project.search("x")).entities).toEqual([]);
    expect((await project.review()).total).toBe(0);
    expect((await project.model()).largest).toEqual([]);
    expect((await project.lookup({ given: "Juno" })).status).toBe("unknown");
  });
});

describe("kept tables", () => {
  const sales = (amounts, source = {}) => ({
    "sales.csv": csv("file_row_number,amount", ...amounts.map((amount, at) => `r${at + 1},${amount}`)),
    "onefold.yaml": { sources: { sales: { file: "sales.csv", columns: { amount: "decimal" }, ...source } } },
  });

  test("are paged in order with exact values, and a part is never written as the whole", async () => {
    const folder = makeProject(sales(Array.from({ length: 1200 }, (_, at) => `${at}.10`)));
    await folder.run();
    const project = await opened(folder);
    expect(await project.show("sales", { offset: 998, limit: 5 })).toMatchObject({
      total: 1200,
      kept: 1000,
      rows: [{ amount: "998.10", _row: 999 }, { file_row_number: "r1000" }],
    });
    expect((await failure(project.exportTable("sales", folder.path("all.csv")))).message).toMatch(
      /only the first 1,000 of 1,200/,
    );
    expect((await failure(project.show("sale"))).message).toMatch(/Did you mean sales/);
    expect(await failure(project.show("constructor"))).toBeInstanceOf(NotFoundError);
    expect((await failure(project.show("sales", { limit: "1 OR true" }))).code).toBe("usage");
    expect((await failure(project.explain("sales:1"))).message).toMatch(/no resolve step/);
  });

  test("include the rejects and violations of a run that failed", async () => {
    const folder = makeProject(sales(["1", "2"]));
    await folder.run();
    const project = await opened(folder);
    folder.save(sales(["1", "lots"]));
    await failure(folder.run());
    expect(await project.show("sales.rejects")).toMatchObject({
      run: 2,
      status: "failed",
      rows: [{ _row: 2, raw: { amount: "lots" } }],
    });
    await project.exportTable("sales.rejects", folder.path("rejects.jsonl"));
    expect(folder.readLines("rejects.jsonl")).toMatchObject([{ _file: "sales.csv", _row: 2, raw: { amount: "lots" } }]);

    folder.save(sales(["1", "-4"], { contract: { range: { amount: { min: 0 } } } }));
    await failure(folder.run());
    expect(await project.show("sales.violations")).toMatchObject({ run: 3, total: 1 });
    expect((await project.show("sales")).run).toBe(1);
  });

  test("are never written over a source", async () => {
    const folder = makeProject(sales(["1"], { drop: ["amount"] }));
    await folder.run();
    const project = await opened(folder);
    expect((await failure(project.exportTable("sales", folder.path("sales.csv")))).message).toMatch(/also a source/);
    expect(await project.exportTable("sales.rejects", folder.path("none.csv"))).toMatchObject({ rows: 0 });
    expect(folder.read("sales.csv")).toContain("amount");
  });
});
