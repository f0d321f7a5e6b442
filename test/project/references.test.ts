import fc from "fast-check";
import { expect, test } from "vitest";
import { readingsOf } from "../../src/app/project/references.js";
import { NotFoundError } from "../../src/index.js";
import { makeProject, pluck } from "../support/project.js";
import { opened } from "./club.js";

const PIECES = [...":[]{}\",'\\ %_e0\t\n\u001féß😀", "desk", "pairs", "null", "1e3", "9007199254740993", "--"];
const awkward = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(""));
const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 11, numRuns });

async function projectWithKeys(keys) {
  const folder = makeProject({
    "onefold.yaml": {
      sources: {
        desk: { rows: keys.map((key, at) => ({ key, n: `d${at}` })), key: "key" },
        pairs: { rows: keys.map((key, at) => ({ key, shop: "9007199254740993", n: `p${at}` })), key: ["shop", "key"] },
      },
      steps: { all: { resolve: { from: ["desk", "pairs"], fields: { n: "identifier" } } } },
    },
  });
  await folder.run();
  const project = await opened(folder);
  await project.warm();
  const recordOf = async (reference) => (await project.explainPair(reference, "desk:anchor")).left;
  return { project, recordOf };
}

test("every record answers to its name, and a key of several columns to its loose spellings", async () => {
  const keys = [
    ...new Set(
      sample(awkward, 25)
        .map((key) => key.trim())
        .filter(Boolean),
    ),
  ];
  const { project, recordOf } = await projectWithKeys([...keys, "anchor"]);
  const members = (await project.show("all.members", { limit: 100 })).rows;
  for (const [at, key] of keys.entries()) {
    expect((await recordOf(`desk:${key}`)).values.n).toBe(`d${at}`);
    const record = await recordOf(` Pairs: [ 9007199254740993, ${JSON.stringify(key)} ] `);
    expect(record.values.n).toBe(`p${at}`);
    expect(pluck(members, "key")).toContain(record.key);
    expect(await recordOf(record.name)).toEqual(record);
  }
});

test("any other text is not found, with a message", async () => {
  const { project } = await projectWithKeys(["anchor"]);
  const references = sample(fc.tuple(fc.constantFrom("", "desk:", "pairs:[", "e_"), awkward), 120).map((parts) =>
    parts.join(""),
  );
  for (const reference of [
    ...references,
    "",
    "desk:\0",
    "desk:\ud800",
    `pairs:${"[".repeat(100_000)}`,
    `pairs:[1,${"[".repeat(100_000)}`,
  ]) {
    await expect(project.explain(reference), reference).rejects.toBeInstanceOf(NotFoundError);
  }
});

test("the first reading of a name is always the literal one", () => {
  const isLiteral = (key) => readingsOf(`desk:${key}`, ["Desk", "desk"])[0];
  fc.assert(
    fc.property(awkward, (key) => void expect(isLiteral(key)).toEqual({ source: "desk", key })),
    { seed: 11, numRuns: 2000 },
  );
});
