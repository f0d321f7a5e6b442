import { expect, test } from "vitest";
import { makePeople, PEOPLE_FIELDS } from "../../bench/support/people.js";
import { opened } from "../project/club.js";
import { csv, pluck } from "../support/project.js";
import { rowsOf, twinProjects } from "./both-engines.js";

const COLUMNS = Object.keys(PEOPLE_FIELDS);
const people = makePeople(600, 3, 0.4);

/** The notes have what could break a line on its way through an executor. */
const NOTES = ["", "a\tb", '"two\nlines"', "back\\slash", "N/A", "Ünï 🙂 \u2028"];
const file = (from, to) =>
  csv(
    `id,${COLUMNS},note,seen`,
    ...people.slice(from, to).map(({ line }, at) => {
      const id = from + at;
      return `${id},${line},${NOTES[id % NOTES.length]},${id % 7 ? `2026-01-${10 + (id % 19)}` : ""}`;
    }),
  );

test("resolving gives the local engine's tables, through decisions and a second run", async () => {
  const [given, family] = COLUMNS;
  const twins = twinProjects(
    {
      sources: {
        crm: { file: "crm.csv", key: "id", columns: { seen: "date" } },
        shop: { file: "shop.csv", key: "id", columns: { seen: "date" } },
      },
      steps: {
        people: {
          resolve: {
            from: ["crm", "shop"],
            fields: PEOPLE_FIELDS,
            distinct: ["shop"],
            survive: { email: { latest: "seen" }, phone: "all", seen: "max", [given]: { prefer: ["shop"] } },
          },
        },
      },
      outputs: rowsOf("people", "people.members", "people.review", "people.provenance", "people.history"),
    },
    { "crm.csv": file(0, 400), "shop.csv": file(400, 550) },
  );
  const first = await twins.runAlike();
  expect(first.tables.people.merged).toBeGreaterThan(100);
  expect(first.rows.people.some((entity) => entity[family] && entity.record_count > 2)).toBe(true);

  const members = first.rows["people.members"];
  const name = ({ source, key }) => `${source}:${key}`;
  const staying = members.filter(({ source, key }) => source === "crm" && Number(key) >= 30);
  const [alone, other] = staying.filter(({ matched_by }) => !matched_by);
  const merged = staying.find(({ matched_by }) => matched_by);
  const partner = members.find((each) => each !== merged && each.entity_id === merged.entity_id);
  const projects = await Promise.all(twins.projects.map(opened));
  for (const project of projects) {
    await project.decide("same", name(alone), name(other));
    await project.decide("different", name(merged), name(partner));
  }
  const [locally, onCluster] = await Promise.all(projects.map((project) => project.explain(name(merged))));
  expect(onCluster).toMatchObject({ records: locally.records, values: locally.values });
  expect(onCluster.links).toHaveLength(locally.links.length);
  await expect(projects[1].lookup({ [family]: "Smith" })).rejects.toThrow("kept no look-up index");

  twins.save({ "crm.csv": file(30, 400), "shop.csv": file(400, 600) });
  const second = await twins.runAlike();
  expect(new Set(pluck(second.rows["people.history"], "change"))).toEqual(
    new Set(["created", "updated", "merged", "split", "retired"]),
  );
  expect(pluck(second.rows["people.members"], "matched_by")).toContain("decision");
});

test("matching gives the local engine's rows", async () => {
  const { tables } = await twinProjects(
    {
      sources: { leads: { file: "leads.csv" }, crm: { file: "crm.csv", key: "id" } },
      steps: { found: { match: { left: "leads", right: "crm", take: ["note"] } } },
      outputs: rowsOf("found"),
    },
    { "leads.csv": file(0, 200), "crm.csv": file(200, 600) },
  ).runAlike();
  expect(tables.found.matched).toBeGreaterThan(50);
  expect(tables.found.unmatched).toBeGreaterThan(50);
});
