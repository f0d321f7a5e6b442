import { onTestFinished } from "vitest";
import { openProject } from "../../src/index.js";
import { csv, makeProject } from "../support/project.js";

export const HEADER = "id,given,family,born,email,phone,licence";

/** Each lacks its id before it and its licence after it. */
export const MARA = "Marabel,Okonedo,1979-03-14,marabel@example.org,3035550141";
export const TEO = "Teodor,Lindqvist,1992-10-02,teo.l@example.net,3035550187";
export const WEN = "Wenhui,Castellano,1968-06-27,wenhui@example.com,3035550163";
export const JUNO = "Juno,Abernathy,2001-01-30,juno@example.com,3035550129";

const BYSTANDERS = [
  "801,Pilar,Dunmore,1955-12-09,pilar@example.org,3035550110,",
  "802,Ansel,Rybak,1987-08-21,ansel@example.net,3035550195,",
];

export const roster = (...rows) => csv(HEADER, ...rows, ...BYSTANDERS);

export const FIELDS = { given: "givenName", family: "familyName", born: "date", email: "email", phone: "phone" };

export const clubPipeline = (resolve = {}, source = {}) => ({
  name: "club",
  sources: { desk: { file: "desk.csv", key: "id", allowShrink: true, ...source } },
  steps: { people: { resolve: { from: "desk", fields: FIELDS, mustAgree: ["licence"], ...resolve } } },
});

export async function opened(folder) {
  const project = await openProject(folder.path("onefold.yaml"));
  onTestFinished(() => project.close());
  return project;
}

/** A club's members, resolved once, with the project open. */
export async function club(rows, resolve = {}, source = {}) {
  const folder = makeProject({ "desk.csv": roster(...rows), "onefold.yaml": clubPipeline(resolve, source) });
  await folder.run();
  const project = await opened(folder);
  const members = async () => (await project.show("people.members", { limit: 1000 })).rows;
  return {
    ...folder,
    project,
    idOf: async (record) => (await project.explain(record)).entityId,
    rerun(...changed) {
      if (changed.length > 0) folder.save({ "desk.csv": roster(...changed) });
      return folder.run();
    },
    /** The keys of each entity of several records, such as "1 2". */
    async merged() {
      const keys = new Map();
      for (const { entity_id, key } of await members()) keys.set(entity_id, [...(keys.get(entity_id) ?? []), key]);
      return [...keys.values()].flatMap((group) => (group.length > 1 ? [group.sort().join(" ")] : [])).sort();
    },
  };
}

/** Three pairs that only their licences keep apart, and so three pairs to review: 1 and 2, 3 and 4, 5 and 6. */
export const DOUBTFUL = [MARA, MARA, TEO, TEO, WEN, WEN].map((person, at) => `${at + 1},${person},L-${at + 1}`);

export const pairNames = ({ pairs }) =>
  pairs.map(({ left, right }) => [left.record.name, right.record.name].sort().join(" "));
