import fc from "fast-check";
import { expect, test } from "vitest";
import { csv, failure, makeProject } from "../support/project.js";
import { club, clubPipeline, HEADER, JUNO, MARA, opened, TEO, WEN } from "./club.js";

/** The run merges 1, 2 and 3, and holds 4 from 5. */
const ROWS = [`1,${MARA},`, `2,${MARA},`, `3,${MARA},`, `4,${TEO},L-4`, `5,${TEO},L-5`, `6,${WEN},`, `7,${JUNO},`];

const ends = (pairs) => pairs.map(({ left, right }) => [left, right].sort().join(" "));

test("labels on records give each kind of mistake, and unlabelled records count for nothing", async () => {
  const { project, path, save } = await club(ROWS);
  save({ "truth.csv": csv("id,entity", "1,a", "desk:2,a", "3,b", "4,c", "5,c", "6,d", "7,d", "801,", "99,a") });
  const result = await project.evaluate(path("truth.csv"));
  expect(result).toMatchObject({ truePositives: 1, falsePositives: 2, falseNegatives: 2, labelledRecords: 7 });
  expect([result.precision, result.recall, result.f1]).toEqual([1 / 3, 1 / 3, 1 / 3]);
  expect(result.unknownRecords).toEqual({ count: 1, samples: ["99"] });
  expect([result.missedByBlocking.count, ends(result.missedByBlocking.samples)]).toEqual([1, ["desk:6 desk:7"]]);
  expect(ends(result.missedMerges)).toEqual(["desk:4 desk:5"]);
  expect(ends(result.falseMerges)).toEqual(["desk:2 desk:3"]);
});

test("the counts agree with a loop over all pairs", async () => {
  const { project, path, save, idOf } = await club(ROWS);
  const ids = await Promise.all(ROWS.map((_, at) => idOf(`desk:${at + 1}`)));
  const labelling = fc
    .array(fc.constantFrom("a", "b", "c", ""), { minLength: 7, maxLength: 7 })
    .filter((labels) => labels.some(Boolean));
  for (const labels of fc.sample(labelling, { seed: 5, numRuns: 6 })) {
    save({ "truth.csv": csv("source,key,entity_id", ...labels.map((label, at) => `desk,${at + 1},${label}`)) });
    const pairs = labels.flatMap((a, i) =>
      labels.slice(0, i).flatMap((b, j) => (a && b ? [`${a === b} ${ids[i] === ids[j]}`] : [])),
    );
    const count = (kind) => pairs.filter((pair) => pair === kind).length;
    const result = await project.evaluate(path("truth.csv"));
    expect([result.truePositives, result.falsePositives, result.falseNegatives]).toEqual(
      ["true true", "false true", "true false"].map(count),
    );
    expect(result.missedByBlocking.count).toBe(
      result.falseNegatives - Number(labels[3] !== "" && labels[3] === labels[4]),
    );
  }
});

test("labels on pairs count only those pairs, each once", async () => {
  const { project, path, save } = await club(ROWS);
  const rows = ["desk:1,desk:2,1", "desk:2,desk:1,yes", "desk:1,desk:3,0", "desk:4,desk:5,1", "desk:6,desk:7,0"];
  save({
    "pairs.csv": csv("left,right,label", ...rows),
    "torn.csv": csv("left,right,label", ...rows, "desk:3,desk:1,1"),
  });
  expect(await project.evaluate(path("pairs.csv"))).toMatchObject({
    truePositives: 1,
    falsePositives: 1,
    falseNegatives: 1,
  });
  expect((await failure(project.evaluate(path("torn.csv")))).message).toMatch(/row 6: row 3 gives/);
});

test("each threshold gives what a run at that threshold gives", async () => {
  const rows = [
    "1,Marabel,Okonedo",
    "2,Marabel,Okonedu",
    "3,Teodor,Lindqvist",
    "4,Theo,Lindkvist",
    "5,Juno,Abernathy",
    "6,Juno,Abernathy",
  ];
  const settings = { scoring: "similarity", fields: { given: "text", family: "text" }, mergeAt: 0.93, reviewAt: 0.7 };
  const { project, path, save, rerun } = await club(
    rows.map((row, at) => `${row},,e${at >> 1}@example.org,,`),
    settings,
  );
  await project.decide("different", "desk:5", "desk:6");
  await rerun();
  save({ "truth.csv": csv("record,entity", ...rows.map((_, at) => `desk:${at + 1},${at >> 1}`)) });
  const { thresholds } = await project.evaluate(path("truth.csv"));
  expect(new Set(thresholds.map(({ recall }) => recall)).size).toBeGreaterThan(1);
  for (const { threshold, ...estimate } of [thresholds[0], thresholds.at(-1)]) {
    save({ "onefold.yaml": clubPipeline({ ...settings, mergeAt: threshold, reviewAt: 0.5 }) });
    await rerun();
    expect(await project.evaluate(path("truth.csv"))).toMatchObject(estimate);
  }
});

test("labels that are ambiguous, contradictory or of no record are refused", async () => {
  const pipeline = clubPipeline({ from: ["desk", "web"] });
  const folder = makeProject({
    "desk.csv": csv(HEADER, `1,${MARA},`, `2,${TEO},`),
    "web.csv": csv(HEADER, `1,${MARA},`),
    "onefold.yaml": { ...pipeline, sources: { ...pipeline.sources, web: { file: "web.csv", key: "id" } } },
  });
  await folder.run();
  const project = await opened(folder);
  const refusal = async (...lines) => {
    folder.save({ "truth.csv": csv(...lines) });
    return (await failure(project.evaluate(folder.path("truth.csv")))).message;
  };
  expect(await refusal("id,entity", "2,a", "1,b")).toMatch(/row 2: "1" is a key in several sources/);
  expect(await refusal("id,entity", "2,a", "desk:2,b")).toMatch(/row 1 and 2: .* two different labels/);
  expect(await refusal("id,entity", "shop:1,a")).toMatch(/no label for any record.*shop:1/);
  expect(await refusal("who,group", "desk:1,a")).toMatch(/needs the columns record and entity/);
});
