import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { init } from "../../src/app/init/init.js";
import { csv, makeProject } from "../support/project.js";

/** Writes the pipeline for these files and runs it as it stands. */
async function initAndRun(files) {
  const project = makeProject(files);
  const named = Object.fromEntries(
    Object.keys(files).map((file) => [file.split(".")[0], { file: project.path(file) }]),
  );
  const profile = await init(named, { output: project.path("onefold.yaml") });
  const text = project.read("onefold.yaml");
  return { profile, text, pipeline: parse(text), summary: (await project.run()).summary };
}

const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1));

test("declares only types that every value has", async () => {
  const line = (n) =>
    `${n},${n}.5,${n % 9 ? `$${n}.25` : "n/a"},2026-01-0${(n % 9) + 1},0${(n % 9) + 1}/03/2026,${n % 2 ? "yes" : "no"},${10_000 + n},${n},${n}`;
  const { pipeline, profile, text } = await initAndRun({
    "parcels.csv": csv(
      "parcel_no,kilos,fee,sent,due,signed,zip,bin,shelf",
      ...numbered(4000, line),
      "4001,1,1,,,,,007,top",
    ),
  });
  expect(pipeline.sources.parcels).toMatchObject({ key: "parcel_no" });
  expect(pipeline.sources.parcels.columns).toEqual({
    parcel_no: "integer",
    kilos: "decimal",
    fee: { type: "decimal", nulls: ["n/a"] },
    sent: "date",
    due: {},
    signed: "boolean",
    zip: "text",
    bin: "text",
    shelf: {},
  });
  expect(text).toMatch(/# due: .*format: DD\/MM\/YYYY.*# shelf: would be integer but for 1 value, such as "top"/s);
  expect(profile.files[0].columns[3]).toMatchObject({ empty: 1, distinct: 9 });
});

test("joins keys under the rule that makes them meet, and not columns that merely hold small numbers", async () => {
  const { pipeline, summary } = await initAndRun({
    "visits.csv": csv("id,guests,room_no", ...numbered(40, (n) => `${n},${(n % 3) + 1},${(n % 10) + 1}`)),
    "rooms.csv": csv("code,floor", ...numbered(8, (n) => `R-00${n},${n % 2}`)),
  });
  expect(pipeline.steps).toEqual({
    visits_with_rooms: { join: { left: "visits", right: "rooms", key: { room_no: "code" }, normalize: "digits" } },
  });
  expect(summary.tables.visits_with_rooms).toMatchObject({ matched: 32, unmatched: 8 });
});

test("lines up the columns of two lists of people, and resolves them", async () => {
  const { pipeline, summary } = await initAndRun({
    "club.csv": csv(
      "id,first_name,surname,email",
      "1,Ines,Varga,ines.varga@example.com",
      "2,Tom,Okafor,tom@example.org",
    ),
    "news.csv": csv(
      "id,full name,E-Mail Address",
      "1,Ines Varga,Ines.Varga@example.com",
      "2,Lea Brandt,lea@example.net",
    ),
  });
  expect(pipeline.sources.news.columns.email).toEqual({ type: "text", from: "E-Mail Address" });
  expect(summary.tables.entities).toMatchObject({ records: 4, rows: 3 });
});

test("writes the settings that awkward files need, with its guesses shown", async () => {
  const { pipeline, text, summary } = await initAndRun({
    "old.csv": Buffer.from(csv("dish;${cost}: #1;12", "Crème;2,50;a", "Pâté;4,00;b", "Total;6,50;"), "latin1"),
    "bare.csv": csv("1,2026-01-02", "2,2026-01-03"),
    "jan.jsonl": '{"n":1,"tags":["a"],"at":{"x":0.5}}\n',
    "feb.jsonl": '{"n":1,"tags":[],"at":{"x":2}}\n',
    "none.json": "[]",
  });
  expect(pipeline.sources).toMatchObject({ old: { encoding: "windows-1252", maxRejects: 1 }, bare: { headerRow: 0 } });
  expect(text).toMatch(/guess.*Crème/);
  expect(summary.tables).toMatchObject({
    old: { rows: 2, totals: { "${cost}: #1": { kept: "6.50" } } },
    bare: { rows: 2 },
    combined: { rows: 2 },
  });
});

test("the command prints the profile, points editors to the schema, and replaces nothing", async () => {
  const project = makeProject({ "data/2026 stock.csv": csv("sku,left", "A,4", "B,"), "out/_2026_stock.csv": "mine" });
  const { status, stdout } = await project.cli(["init", "data/2026 stock.csv"]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/left +integer +1 +1/)]);
  const text = project.read("onefold.yaml");
  const schema = JSON.parse(readFileSync(fileURLToPath(/\$schema=(.*)/.exec(text)[1]), "utf8"));
  expect(schema.properties.sources.additionalProperties).toMatchObject({
    additionalProperties: false,
    properties: { encoding: { type: "string" } },
  });

  await project.run();
  expect(project.read("out/_2026_stock.csv")).toBe("mine");
  expect((await project.cli(["init", "data/2026 stock.csv"])).status).toBe(2);
  expect(project.read("onefold.yaml")).toBe(text);
});

test("resolves people apart from organisations, and takes a first column of codes for the key", async () => {
  const word = (n) => `${"BCDFGHKLMN"[n % 10]}a${"lmnprst"[n % 7]}er`;
  const { pipeline } = await initAndRun({
    "clients.csv": csv("N° client,Prénom,Nom de famille", ...numbered(60, (n) => `${n},${word(n + 3)},${word(n)}`)),
    "proveedores.csv": csv("Código,Razón social", ...numbered(60, (n) => `P${n},${word(n)} Transportes S.L.`)),
  });
  expect(pipeline.sources).toMatchObject({ clients: { key: "N° client" }, proveedores: { key: "Código" } });
  expect(pipeline.steps).toMatchObject({
    people: { resolve: { from: ["clients"] } },
    organisations: { resolve: { from: ["proveedores"], fields: { "Razón social": "orgName" } } },
  });
});
