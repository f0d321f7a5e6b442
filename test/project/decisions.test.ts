import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { DecisionConflictError, NotFoundError } from "../../src/index.js";
import { failure, pluck } from "../support/project.js";
import { club, JUNO, MARA, opened, TEO, WEN } from "./club.js";

const STRANGERS = [`1,${MARA},`, `2,${TEO},`, `3,${WEN},`, `4,${JUNO},`];

describe("what a decision does", () => {
  test("different survives an edit and a record that fits both, until it is undone", async () => {
    const { project, rerun, idOf, merged } = await club([`1,${MARA},`, `2,${MARA},`]);
    await project.decide("different", "desk:1", "desk:2");
    await rerun(`1,${MARA.replace("0141", "0177")},`, `2,${MARA},`, `3,${MARA},`);
    expect(await idOf("desk:1")).not.toBe(await idOf("desk:2"));
    expect(pluck((await project.show("people.changes")).rows, "change")).toContain("split");
    expect((await project.explainPair("desk:1", "desk:2")).verdict).toMatch(/decision 1, they are different/);

    await project.undo(1);
    await rerun();
    expect(await merged()).toEqual(["1 2 3"]);
  });

  test("same merges strangers, and each id that gave way leads to the last survivor", async () => {
    const { project, rerun, idOf, merged } = await club(STRANGERS);
    const ids = await Promise.all(["desk:1", "desk:2", "desk:3"].map(idOf));
    // Ties go to the smallest id, so merging from the largest down makes the first id move twice.
    const [last, middle, first] = [0, 1, 2].sort((a, b) => ids[a].localeCompare(ids[b]));
    await project.decide("same", `desk:${first + 1}`, `desk:${middle + 1}`);
    await rerun();
    await project.decide("same", `desk:${middle + 1}`, `desk:${last + 1}`);
    await rerun();
    expect(await merged()).toEqual(["1 2 3"]);
    expect(await project.explain(ids[first])).toMatchObject({ entityId: ids[last], redirectedFrom: ids[first] });
    expect(pluck((await project.search(ids[first])).entities, "entityId")).toEqual([ids[last]]);
  });

  test("split parts a record from all of its entity, and one undo brings it back", async () => {
    const { project, rerun, merged } = await club([1, 2, 3].map((id) => `${id},${MARA},`));
    expect(await project.split("desk:2")).toMatchObject({ number: 1, records: ["desk:2", "desk:1", "desk:3"] });
    await rerun();
    expect(await merged()).toEqual(["1 3"]);
    expect((await failure(project.split("desk:2"))).message).toMatch(/already alone/);
    await project.undo(1);
    await rerun();
    expect(await merged()).toEqual(["1 2 3"]);
  });

  test("merge brings along every record of both entities, even past a guard", async () => {
    const rows = [`1,${MARA},`, `2,${MARA},L-2`, `3,${TEO},`, `4,${TEO},L-4`];
    const { project, rerun, idOf, merged } = await club(rows);
    await project.merge(await idOf("desk:1"), "desk:3");
    expect(await failure(project.merge("desk:4", "desk:2"))).toMatchObject({ agrees: true });
    expect(pluck((await failure(project.decide("different", "desk:2", "desk:4"))).chain, "number")).toEqual([1]);
    await rerun();
    expect(await merged()).toEqual(["1 2 3 4"]);
  });

  test("a pin beats the rule, and a later pin beats an earlier one", async () => {
    const phones = ["0141", "0141", "0150", "0160"];
    const { project, rerun } = await club(phones.map((phone, at) => `${at + 1},${MARA.replace("0141", phone)},`));
    const phone = async () => (await project.explain("desk:1")).values.find(({ column }) => column === "phone");
    await project.pin("desk:3", " Phone");
    expect(await failure(project.pin("desk:3", "phone"))).toMatchObject({ agrees: true });
    await project.pin("desk:4", "phone");
    await rerun();
    expect(await phone()).toMatchObject({ value: "3035550160", rule: "pin", winner: "desk:4" });
    await project.undo(2);
    await rerun();
    expect(await phone()).toMatchObject({ value: "3035550150", rule: "pin", winner: "desk:3" });
    expect((await failure(project.pin("desk:1", "licence"))).message).toMatch(/no value in licence/);
    expect((await failure(project.pin("desk:1", "fone"))).message).toMatch(/Did you mean phone/);
  });

  test("a decision waits for a record that has left to come back", async () => {
    const { project, rerun, merged } = await club(STRANGERS);
    await project.decide("same", "desk:1", "desk:2");
    await rerun(...STRANGERS.slice(1));
    expect(await merged()).toEqual([]);
    await rerun(...STRANGERS);
    expect(await merged()).toEqual(["1 2"]);
  });
});

describe("what is refused", () => {
  test("a contradiction, with the chain in order", async () => {
    const { project } = await club(STRANGERS);
    await project.decide("same", "desk:3", "desk:4");
    await project.decide("same", "desk:1", "desk:2", { by: "night desk", note: "phoned" });
    await project.decide("different", "desk:3", "desk:2");

    const joining = await failure(project.decide("same", "desk:1", "desk:4"));
    expect(joining).toBeInstanceOf(DecisionConflictError);
    expect(pluck(joining.chain, "number")).toEqual([2, 3, 1]);
    expect(joining.message).toMatch(/decision 2: desk:1 is the same as desk:2 \(night desk, .*phoned\)/);

    await project.undo(3);
    await project.decide("same", "desk:2", "desk:3");
    expect(pluck((await failure(project.decide("different", "desk:4", "desk:1"))).chain, "number")).toEqual([1, 4, 2]);
    expect((await project.decisions()).total).toBe(4);
  });

  test("merging entities whose other records were set apart", async () => {
    const { project } = await club([`1,${MARA},`, `2,${MARA},`, `3,${TEO},`, `4,${TEO},`]);
    await project.decide("different", "desk:2", "desk:4");
    expect(pluck((await failure(project.merge("desk:1", "desk:3"))).chain, "number")).toEqual([1]);
    expect((await failure(project.merge("desk:1", "desk:2"))).message).toMatch(/already one entity/);
  });

  test("the second of two stewards, whichever way they answer", async () => {
    const folder = await club(STRANGERS);
    const other = await opened(folder);
    const outcomes = await Promise.allSettled([
      folder.project.decide("same", "desk:1", "desk:2", { by: "early" }),
      other.decide("same", "desk:2", "desk:1", { by: "late" }),
    ]);
    expect(pluck(outcomes, "status").sort()).toEqual(["fulfilled", "rejected"]);
    expect(outcomes.find(({ reason }) => reason).reason).toMatchObject({ agrees: true, chain: [{ number: 1 }] });
    expect(await failure(other.decide("different", "desk:1", "desk:2"))).toMatchObject({ agrees: false });
  });

  test("records that are unknown, the same, or entities", async () => {
    const { project, idOf } = await club(STRANGERS);
    const refusal = (other) => failure(project.decide("same", "desk:1", other));
    expect(await refusal("desk:99")).toBeInstanceOf(NotFoundError);
    expect((await refusal("dsk:2")).message).toMatch(/Did you mean desk/);
    expect((await refusal("2")).message).toMatch(/TABLE:KEY.*desk:2/);
    expect((await refusal(" DESK: 1")).message).toMatch(/named twice/);
    expect((await refusal(await idOf("desk:2"))).message).toMatch(/is an entity/);
    expect((await failure(project.decide("pin", "desk:1", "desk:2"))).code).toBe("usage");
  });

  test("records without a key", async () => {
    const { project } = await club([`1,${MARA},`, `2,${MARA},`], {}, { key: undefined });
    const [first, second] = (await project.show("people.members")).rows.map(({ key }) => `desk:${key}`);
    const attempts = [project.decide("same", first, second), project.split(first), project.pin(first, "email")];
    for (const error of await Promise.all(attempts.map(failure))) expect(error.message).toMatch(/Set key on desk/);
  });

  test("undoing what does not exist, or twice", async () => {
    const { project } = await club(STRANGERS);
    await project.decide("same", "desk:1", "desk:2");
    await project.undo(1, { by: "day desk" });
    expect((await failure(project.undo(1))).message).toMatch(/already undone by day desk/);
    expect(await failure(project.undo(2))).toBeInstanceOf(NotFoundError);
  });
});

test("a decision is pending until a run has seen it, and again once it is undone", async () => {
  const { project, rerun } = await club(STRANGERS);
  const pending = async () => (await project.decisions({ limit: 0 })).pending;
  await project.decide("same", "desk:1", "desk:2");
  await project.decide("same", "desk:3", "desk:4");
  expect(await pending()).toBe(2);
  expect(await project.undo(2)).toMatchObject({ pending: false });
  await rerun();
  expect(await pending()).toBe(0);
  await project.undo(1);
  expect(await project.decisions()).toMatchObject({
    pending: 1,
    decisions: [
      { number: 2, pending: false },
      { number: 1, pending: true },
    ],
  });
});

test("the store holds none of the values of decided records", async () => {
  const { project, path, exists } = await club(STRANGERS);
  await project.decide("same", "desk:1", "desk:2");
  await project.pin("desk:1", "email");
  const files = ["store.db", "store.db-wal"].map((name) => `.onefold/club/${name}`).filter(exists);
  const stored = files.map((name) => readFileSync(path(name), "latin1")).join();
  expect(stored).toContain("desk:2");
  expect(stored).not.toMatch(/marabel|lindqvist/i);
});
