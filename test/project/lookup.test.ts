import { expect, test } from "vitest";
import { failure, pluck } from "../support/project.js";
import { club, MARA, TEO } from "./club.js";

const MISSPELT = { given: "Marabell", family: "OKONEDO", email: "Marabel@example.org" };

test("a misspelt member is known, once for all her records, and a stranger is not", async () => {
  const { project, idOf } = await club([`1,${MARA},`, `2,${MARA},`, `3,${TEO},`]);
  const known = await project.lookup(MISSPELT);
  expect(known).toMatchObject({ status: "known", entityId: await idOf("desk:1") });
  expect(known.candidates).toHaveLength(1);
  expect(await project.lookup(MISSPELT)).toEqual(known);
  const stranger = await project.lookup({ given: "Ottoline", family: "Featherby", email: "ottoline@example.org" });
  expect(stranger).toMatchObject({ status: "unknown", entityId: null, candidates: [] });
});

test("a record scores as it does in a run", async () => {
  const { project } = await club([`1,${MARA},L-1`, "2,Marabell,Okonedo,1979-03-14,,,L-2"]);
  const pair = await project.explainPair("desk:2", "desk:1");
  const { candidates } = await project.lookup(pair.left.values);
  const { score, explanation } = candidates.find(({ record }) => record === "desk:1");
  expect([score, explanation.evidence]).toEqual([pair.score, pair.evidence]);
});

test("two entities that fit alike, or a value that must agree and does not, make it only possible", async () => {
  const { project, idOf } = await club([`1,${MARA},L-1`, `2,${MARA},L-2`]);
  const torn = await project.lookup(MISSPELT);
  expect(torn).toMatchObject({ status: "possible", entityId: null });
  expect(pluck(torn.candidates, "record").sort()).toEqual(["desk:1", "desk:2"]);
  expect(await project.lookup({ ...MISSPELT, licence: "L-2" })).toMatchObject({
    status: "known",
    entityId: await idOf("desk:2"),
  });
  expect((await project.lookup({ ...MISSPELT, licence: "L-3" })).status).toBe("possible");
});

test("an exact key is enough, among alternatives too", async () => {
  const { project, idOf } = await club([`1,${MARA},`], { exact: ["email"] });
  const result = await project.lookup({ " EMAIL": ["old@example.org", "marabel@example.org"], id: 77 });
  expect(result).toMatchObject({ status: "known", entityId: await idOf("desk:1") });
});

test("values that cannot be looked up are refused", async () => {
  const { project } = await club([`1,${MARA},`]);
  const refusal = async (record) => (await failure(project.lookup(record))).message;
  expect(await refusal({ emial: "marabel@example.org" })).toMatch(/Did you mean email/);
  expect(await refusal({ email: " ", given: null })).toMatch(/Give a value/);
  expect(await refusal({ given: ["Mara", "Bel"] })).toMatch(/Only an email or a phone/);
  expect(await refusal({ given: { first: "Mara" } })).toMatch(/must be text/);
});

test("too little to be sure of, but more likely than not, is possible whatever reviewAt is", async () => {
  const { project } = await club([`1,${MARA},`], { mergeAt: 1, reviewAt: 1 });
  const { status, candidates } = await project.lookup({ given: "Marabel", family: "Okonedo" });
  expect(candidates[0].score).toBeLessThan(1);
  expect(status).toBe("possible");
});
