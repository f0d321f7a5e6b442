import fc from "fast-check";
import { expect, test } from "vitest";
import { DecisionConflictError } from "../../src/index.js";
import { pluck } from "../support/project.js";
import { club, JUNO, MARA, TEO, WEN } from "./club.js";

const KEYS = 9;
const key = fc.nat(KEYS - 1);
const person = fc.constantFrom(MARA, TEO, WEN, JUNO, MARA.replace("Marabel", "Marabell"), TEO.replace("teo.l", "tl"));
const action = fc.oneof(
  { weight: 3, arbitrary: fc.record({ does: fc.constant("write"), key, person }) },
  fc.record({ does: fc.constant("delete"), key }),
  { weight: 3, arbitrary: fc.record({ does: fc.constantFrom("same", "different"), key, other: key }) },
  fc.record({ does: fc.constant("undo"), key }),
);
const days = fc.array(fc.array(action, { minLength: 5, maxLength: 8 }), { minLength: 7, maxLength: 7 });

const linesOf = (rows) => [...rows].map(([id, values]) => `${id},${values},`);
const allRows = async (project, table) => (await project.show(table, { limit: 1000 })).rows;

async function act(project, rows, resolved, { does, key, other, person }) {
  if (does === "write") rows.set(key, person);
  else if (does === "delete") rows.delete(key);
  else if (does === "undo") {
    const standing = (await project.decisions({ limit: 100 })).decisions.filter(({ undone }) => !undone);
    if (key < standing.length) await project.undo(standing[key].number);
  } else if (key !== other && resolved.has(key) && resolved.has(other)) {
    await project
      .decide(does, `desk:${key}`, `desk:${other}`)
      .catch((error) => expect(error).toBeInstanceOf(DecisionConflictError));
  }
}

/** Applies a run's changes to the ids that a downstream system holds. */
function follow(changes, live, issued) {
  for (const { change, entity_id, previous_id } of changes) {
    if (change === "merged") live.delete(previous_id);
    if (change === "retired") live.delete(entity_id);
    if (change !== "created" && change !== "split") continue;
    if (change === "created") expect(issued).not.toContain(entity_id);
    live.add(entity_id);
    issued.add(entity_id);
  }
}

test.each([1, 2, 3])(
  "through random days no decision is broken, no id is lost and the feed adds up (seed %i)",
  async (seed) => {
    const rows = new Map(fc.sample(person, { seed, numRuns: KEYS }).entries());
    const { project, rerun } = await club(linesOf(rows));
    const [live, issued] = [new Set(), new Set()];
    follow(await allRows(project, "people.changes"), live, issued);
    let checked = 0;

    for (const day of fc.sample(days, { seed, numRuns: 1, unbiased: true })[0]) {
      const resolved = new Set(rows.keys());
      for (const each of day) await act(project, rows, resolved, each);
      await rerun(...linesOf(rows));

      const idOf = new Map((await allRows(project, "people.members")).map((row) => [`desk:${row.key}`, row.entity_id]));
      for (const { kind, records, undone } of (await project.decisions({ limit: 100 })).decisions) {
        const [left, right] = records.map((record) => idOf.get(record));
        if (undone || !left || !right) continue;
        expect(left === right, `${records} were decided to be ${kind}`).toBe(kind === "same");
        checked++;
      }
      follow(await allRows(project, "people.changes"), live, issued);
      expect([...live].sort()).toEqual(pluck(await allRows(project, "people"), "entity_id").sort());
      for (const id of issued) {
        const { kind, entityId } = await project.explain(id);
        expect([kind === "entity", entityId === id || !live.has(id)]).toEqual([live.has(entityId), true]);
      }
    }
    expect(checked).toBeGreaterThan(0);
  },
);
