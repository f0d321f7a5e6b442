import { onTestFinished } from "vitest";
import { Random } from "../../src/app/demo/random.js";
import { serve } from "../../src/server/serve.js";
import { csv, makeProject } from "../support/project.js";

export const HEADER = "id,first,last,email,phone";

/** Rows for `count` people who are each in both systems under different phone numbers, which makes them doubtful. */
export function doubtfulPeople(count) {
  const random = new Random(7);
  const word = () => Array.from({ length: 8 }, () => random.pick([..."abcdefghijklmnopqrstuvwxyz"])).join("");
  const people = Array.from({ length: count }, () => `${word()},${word()},${word()}@${word()}.example`);
  const rows = (exchange) => people.map((person, at) => `${100 + at},${person},202${exchange}${1100 + at}`);
  return { crm: rows(555), shop: rows(666) };
}

export const PIPELINE = {
  name: "shopkeeper",
  country: "US",
  sources: { crm: { file: "crm.csv", key: "id" }, shop: { file: "shop.csv", key: "id" } },
  steps: {
    people: {
      resolve: {
        from: ["crm", "shop"],
        fields: { first: "givenName", last: "familyName", email: "email", phone: "phone" },
        scoring: "similarity",
        reviewAt: 0.7,
        mergeAt: 0.9,
      },
    },
  },
  outputs: [{ from: "people", file: "people.jsonl" }],
};

/** Nerissa is doubtful, Osric merges, and Ulla and Yusuf stand alone. */
export function peopleFiles({ crm = [], shop = [] } = {}) {
  return {
    "onefold.yaml": PIPELINE,
    "crm.csv": csv(
      HEADER,
      "1,Nerissa,Falkenrath,nerissa@example.com,2025550141",
      "2,Osric,Dunmow,odunmow@example.org,2025550162",
      "3,Ulla,Quigby,uq77@example.net,2025550183",
      ...crm,
    ),
    "shop.csv": csv(
      HEADER,
      "1,Nerisa,Falkenrath,nerissa@example.com,3125550990",
      "2,Osrik,Dunmow,odunmow@example.org,2025550162",
      "4,Yusuf,Wexcombe,yw@example.com,4155550117",
      ...shop,
    ),
  };
}

/** A project with its dashboard, both for one test. */
export async function openDashboard(files = peopleFiles(), { run = true, ...options } = {}) {
  const project = makeProject(files);
  if (run) await project.run();
  const dashboard = await serve({ pipeline: project.path("onefold.yaml"), port: 0, ...options });
  onTestFinished(dashboard.close);
  const send = (path, init = {}) =>
    fetch(`${dashboard.origin}/api/${path}`, {
      ...init,
      headers: { authorization: `Bearer ${dashboard.token}`, ...init.headers },
    });
  const answer = async (response) => ({ status: response.status, body: await response.json() });
  return {
    ...dashboard,
    project,
    send,
    get: (path) => send(path).then(answer),
    post: (path, body = {}) => send(path, { method: "POST", body: JSON.stringify(body) }).then(answer),
  };
}
