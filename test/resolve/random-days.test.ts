import { expect, test } from "vitest";
import { Random } from "../../src/app/demo/random.js";
import { OnefoldError } from "../../src/index.js";
import { opened } from "../project/club.js";
import { pluck } from "../support/project.js";
import { nightly } from "./support.js";

const DAYS = 10;
const TAGS = [..."abcdefghijkl"];

/** Follows the feed as a downstream system would, and checks that each change makes sense when it comes. */
function replay(history) {
  const [live, ended] = [new Set(), new Map()];
  for (const { change, entity_id: id, previous_id: previous } of history) {
    const isNew = change === "created" || change === "split";
    expect(isNew ? !live.has(id) && !ended.has(id) : live.has(id), `${change} ${id}`).toBe(true);
    if (previous !== null) expect(live.has(previous), `${change} from ${previous}`).toBe(true);
    live.add(id);
    const gone = { merged: previous, retired: id }[change];
    if (gone && live.delete(gone)) ended.set(gone, change === "merged" ? id : null);
  }
  const fate = (id) => (ended.get(id) ? fate(ended.get(id)) : id);
  return { live, ended, fate };
}

function editRecords(random, records) {
  for (let edits = random.between(1, 6); edits > 0; edits--) {
    const name = `${random.pick(["a", "b"])}:${random.between(1, 12)}`;
    if (records.has(name) && random.chance(0.5)) records.delete(name);
    else records.set(name, random.pick(TAGS));
  }
}

async function steer(random, project, names, decisions) {
  if (decisions.size > 0 && random.chance(0.3)) {
    const number = random.pick([...decisions.keys()]);
    await project.undo(number);
    decisions.delete(number);
  }
  const [kind, left, right] = [random.pick(["same", "different"]), random.pick(names), random.pick(names)];
  try {
    decisions.set((await project.decide(kind, left, right)).number, { kind, left, right });
  } catch (error) {
    // A steward who contradicts or repeats an earlier decision is refused.
    if (!(error instanceof OnefoldError) || error.code === "internal") throw error;
  }
}

test.each([11, 12])("random days break no decision and lose no id (seed %i)", async (seed) => {
  const random = new Random(seed);
  const { night, ...folder } = nightly();
  const [records, decisions] = [new Map(), new Map()];
  for (let rounds = 0; rounds < 8; rounds++) editRecords(random, records);
  const written = (source) =>
    [...records].flatMap(([name, tag]) => (name[0] === source ? [name.slice(2) + tag] : [])).join(" ");
  const groupsOf = ({ ids }) =>
    new Map(
      Object.values(ids).map((id) => [
        Object.keys(ids)
          .filter((name) => ids[name] === id)
          .sort()
          .join(),
        id,
      ]),
    );

  let today = await night({ a: written("a"), b: written("b") });
  const project = await opened(folder);
  for (let day = 1; day < DAYS; day++) {
    const yesterday = today;
    for (let turns = 0; turns < 2; turns++) await steer(random, project, Object.keys(yesterday.ids), decisions);
    editRecords(random, records);
    today = await night({ a: written("a"), b: written("b") });

    const { ids, golden, changes, history } = today;
    for (const { kind, left, right } of decisions.values()) {
      if (ids[left] && ids[right]) expect(ids[left] === ids[right], `${kind} ${left} ${right}`).toBe(kind === "same");
    }
    expect(history).toEqual([...yesterday.history, ...changes]);
    expect(pluck(history, "sequence")).toEqual(history.map((_, at) => at + 1));
    expect([...replay(history).live].sort()).toEqual(pluck(golden, "entity_id").sort());
    const before = groupsOf(yesterday);
    for (const [group, id] of groupsOf(today)) if (before.has(group)) expect(id).toBe(before.get(group));
    const unannounced = golden.filter(({ entity_id }) => !pluck(changes, "entity_id").includes(entity_id));
    expect(yesterday.golden).toEqual(expect.arrayContaining(unannounced));
  }

  const { live, ended, fate } = replay(today.history);
  expect(new Set(pluck(today.history, "change"))).toEqual(
    new Set(["created", "updated", "merged", "split", "retired"]),
  );
  for (const id of ended.keys()) {
    expect(await project.explain(id)).toMatchObject({
      entityId: fate(id),
      kind: live.has(fate(id)) ? "entity" : "retired",
    });
  }
});
