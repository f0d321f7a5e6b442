import { expect, test } from "vitest";
import { run } from "../../src/index.js";
import { FIELDS, HEADER, JUNO, MARA, TEO, WEN } from "../project/club.js";
import { csv, failure, pluck } from "../support/project.js";
import { keyed } from "./support.js";

const REGISTER = [HEADER, `70,${MARA},L-70`, `71,${WEN},L-71`, `72,${JUNO},L-72`];
const MINE = [HEADER, `1,${MARA.replace("Marabel,", "Marabell,")},`, `2,${TEO},`, `3,${MARA},`];

async function matched(mine, register, match = {}, steps = {}) {
  const { summary, rows } = await run({
    sources: { mine, register },
    steps: { ...steps, found: { match: { left: "mine", right: "register", ...match } } },
    outputs: [{ from: "found", rows: true }],
  });
  return { rows: rows.found, figures: summary.tables.found };
}

test("every left row comes back in order, and several may share a right row", async () => {
  const { rows, figures } = await matched(keyed(MINE), keyed(REGISTER), { fields: FIELDS, take: ["licence"] });
  expect(Object.keys(rows[0])).toEqual([
    ...HEADER.split(","),
    "match_key",
    "match_status",
    "score",
    "runner_up_score",
    "register__licence",
  ]);
  expect(rows.map((row) => [row.id, row.match_key, row.match_status, row.register__licence])).toEqual([
    ["1", "70", "matched", "L-70"],
    ["2", null, "none", null],
    ["3", "70", "matched", "L-70"],
  ]);
  expect(figures).toEqual({ rows: 3, matched: 2, unmatched: 1, matchRate: 2 / 3, review: 0 });
});

test("a row to review names its candidate but takes nothing from it, and the runner-up is scored", async () => {
  const register = keyed([...REGISTER, `73,${MARA.replace("3035550141", "")},L-73`]);
  const { rows, figures } = await matched(keyed(MINE.slice(0, 2)), register, {
    fields: FIELDS,
    matchAt: 1,
    reviewAt: 0.3,
  });
  expect(rows).toMatchObject([{ match_key: "70", match_status: "review", register__licence: null }]);
  expect(rows[0].runner_up_score).toBeGreaterThan(0);
  expect(rows[0].runner_up_score).toBeLessThanOrEqual(rows[0].score);
  expect(figures).toMatchObject({ matched: 0, review: 1 });
});

test("an exact key matches alone, and a reference without a key is known by row number", async () => {
  const steps = { open: { from: "register", where: "id <> '70'" } };
  const mine = { text: csv("licence,score", "l-72,mine") };
  const { rows } = await matched(
    mine,
    { text: csv(...REGISTER) },
    { right: "open", fields: {}, exact: ["licence"], take: ["given"] },
    steps,
  );
  expect(rows).toEqual([
    {
      licence: "l-72",
      mine__score: "mine",
      match_key: "3",
      match_status: "matched",
      score: 1,
      runner_up_score: null,
      given: "Juno",
    },
  ]);
});

test("differently named columns are compared, and keep their own names", async () => {
  const mine = { text: csv("Name,E-Mail", "Wenhui Castellano,wenhui@example.com", "Bram Oost,bram@example.org") };
  const { rows } = await matched(mine, keyed(REGISTER), { take: ["email"] });
  expect(rows).toMatchObject([
    { "E-Mail": "wenhui@example.com", match_key: "71", email: "wenhui@example.com" },
    { match_status: "none" },
  ]);
});

test("either side may be empty", async () => {
  expect((await matched(keyed([HEADER]), keyed(REGISTER))).rows).toEqual([]);
  expect(pluck((await matched(keyed(MINE), keyed([HEADER]))).rows, "match_status")).toEqual(["none", "none", "none"]);
});

test("a match against golden records gives their ids", async () => {
  const steps = { people: { resolve: { from: "register", fields: FIELDS } } };
  const { rows } = await matched(keyed(MINE), keyed(REGISTER), { right: "people" }, steps);
  expect(rows[0].match_key).toMatch(/^e_/);
  expect(rows[0].match_key).toBe(rows[0].entity_id);
});

test("an unknown column to take is refused with the known ones", async () => {
  expect((await failure(matched(keyed(MINE), keyed(REGISTER), { take: ["license"] }))).message).toMatch(
    /Did you mean licence\?/,
  );
});
