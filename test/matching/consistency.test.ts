import { expect, test } from "vitest";
import { Random } from "../../src/app/demo/random.js";
import { WorkerPool } from "../../src/engines/workers/pool.js";
import {
  assessPairs,
  blockingKeys,
  clusterPairs,
  explainPair,
  match,
  openLookup,
  scorePairs,
  trainModel,
} from "../../src/matching/index.js";
import { accuracy, batchFor, generatedPeople, groupsOf, PEOPLE, resolveRows, settingsOf } from "./support.js";

const rows = generatedPeople(9000);
const batch = batchFor(rows, PEOPLE);
const known = rows.find((row) => Object.values(row).every(Boolean));
const resolved = await resolveRows(rows, PEOPLE, { index: true });

const outcome = ({ model, groups, queue, placeholders, histogram }) => ({
  model,
  groups,
  queue,
  placeholders,
  histogram,
});

test.each([[[]], [[1]]])("row order changes nothing, with distinct sources %j", async (distinct) => {
  const sourced = rows.slice(0, 5000).map((row, at) => ({ ...row, source: at % 2 }));
  const shuffled = [...sourced];
  new Random(7).shuffle(shuffled);
  const settings = { ...PEOPLE, distinct };
  expect(outcome(await resolveRows(shuffled, settings))).toEqual(outcome(await resolveRows(sourced, settings)));
});

test("threads change nothing", async () => {
  const workers = new WorkerPool(3);
  try {
    expect(outcome(await resolveRows(rows, PEOPLE, { workers }))).toEqual(outcome(resolved));
  } finally {
    await workers.close();
  }
});

test("a signal stops a run", async () => {
  const workers = new WorkerPool(1);
  const controller = new AbortController();
  const running = resolveRows(rows, PEOPLE, { workers, signal: controller.signal });
  controller.abort(new Error("stopped"));
  await expect(running).rejects.toThrow("stopped");
});

test("the links span each cluster, and the queue has one entry a pair of entities, most valuable first", () => {
  const { links, cluster, review } = resolved;
  expect(links.left.length).toBe(rows.length - new Set(cluster).size);
  expect(links.left.filter((left, at) => cluster[left] !== cluster[links.right[at]])).toHaveLength(0);
  const entities = Array.from(review.left, (left, at) => [cluster[left], cluster[review.right[at]]].sort().join());
  expect(entities.length).toBeGreaterThan(10);
  expect(new Set(entities).size).toBe(entities.length);
  expect([...review.value]).toEqual([...review.value].sort((a, b) => b - a));
});

test("from a model read back as JSON, evidence adds up to the score of the run", () => {
  const model = JSON.parse(JSON.stringify(resolved.model));
  const { left, right, score } = resolved.review;
  for (let at = 0; at < 10; at++) {
    const explanation = explainPair(model, rows[left[at]], rows[right[at]]);
    const weight = explanation.evidence.reduce((sum, item) => sum + item.weight, 0);
    expect(1 / (1 + 2 ** -weight)).toBeCloseTo(score[at], 5);
    expect(explanation.score).toBeCloseTo(score[at], 5);
    expect(explanation.blocking.paired).toBe(true);
  }
});

test("strangers are explained as never paired", () => {
  const local = rows.find(({ city }) => city && rows.filter((row) => row.city === city).length > 100);
  const stranger = { first_name: "Xiomara", last_name: "Yquem", city: local.city };
  expect(explainPair(resolved.model, local, stranger).blocking).toEqual({
    paired: false,
    reason: expect.stringContaining("city"),
  });
  const { score, paired } = assessPairs(resolved.model, batch, {
    left: Uint32Array.of(0, resolved.links.left[0]),
    right: Uint32Array.of(1, resolved.links.right[0]),
  });
  expect([...paired]).toEqual([0, 1]);
  expect([score[0] < 0.01, score[1] > 0.88]).toEqual([true, true]);
});

test("look-up, from copied bytes, finds a misspelt record and not a stranger", () => {
  const index = Object.fromEntries(
    Object.entries(resolved.index).map(([name, bytes]) => [name, Uint8Array.from(bytes)]),
  );
  const lookup = openLookup(resolved.model, index);

  const [found] = lookup.find({ ...known, last_name: `${known.last_name}e`, phone: null });
  expect([rows[found.record].entity, found.score > 0.88]).toEqual([known.entity, true]);
  expect(lookup.recordAt(rows.indexOf(known)).email).toBe(known.email);
  expect(lookup.find({ first_name: "Xiomara", last_name: "Yquem", email: "xy@example.org" })).toEqual([]);
});

test("match finds a few records in a reference that has duplicates of its own", async () => {
  const sided = rows.map((row, at) => ({ ...row, source: Number(at >= 500) }));
  const { best, score } = await match(batchFor(sided, PEOPLE), PEOPLE);
  const present = new Set(rows.slice(500).map((row) => row.entity));
  const matched = [...best.keys()].filter((left) => score[left] >= 0.88);
  const right = matched.filter((left) => best[left] >= 500 && rows[best[left]].entity === rows[left].entity);
  expect(right.length / matched.length).toBeGreaterThan(0.98);
  expect(right.length / rows.slice(0, 500).filter((row) => present.has(row.entity)).length).toBeGreaterThan(0.95);
});

/** Resolves as an engine that moves records itself does, though with every pair of every block. */
async function inPhases(model) {
  const { starts, keys } = blockingKeys(model, batch);
  const blocks = new Map();
  const pairs = new Set();
  for (let record = 0; record < rows.length; record++) {
    for (const key of keys.subarray(starts[record], starts[record + 1])) {
      if (!blocks.has(key)) blocks.set(key, []);
      for (const other of blocks.get(key)) pairs.add(other * rows.length + record);
      blocks.get(key).push(record);
    }
  }
  const listed = {
    left: Uint32Array.from(pairs, (pair) => pair / rows.length),
    right: Uint32Array.from(pairs, (pair) => pair % rows.length),
  };
  return (await clusterPairs(model, batch, scorePairs(model, batch, listed))).cluster;
}

test("the phases one by one give the clusters of a whole run", async () => {
  const { model } = await trainModel(batch, PEOPLE, { total: rows.length });
  expect(model).toEqual(resolved.model);
  expect(groupsOf(rows, await inPhases(model))).toEqual(resolved.groups);
});

test("a model trained on a third of the records serves them all", async () => {
  const { model } = await trainModel(batchFor(rows.slice(0, 3000), PEOPLE), PEOPLE, { total: rows.length });
  const { precision, recall } = accuracy(rows, await inPhases(model));
  expect(precision).toBeGreaterThan(0.98);
  expect(recall).toBeGreaterThan(0.96);
});

test("row order changes nothing where texts differ only in their spaces", async () => {
  const titles = ["desk lamp", "desklamp", "floor lamp", "floorlamp"].map((title) => ({ id: title, title }));
  const settings = settingsOf({ title: "text" });
  expect((await resolveRows(titles.toReversed(), settings)).model).toEqual((await resolveRows(titles, settings)).model);
});
