// Times each page's data, and a decision, through the HTTP API. An argument sets the number of records.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { DecisionStatus, ReviewPage, ReviewPair } from "../src/app/project/results.js";
import { formatCount } from "../src/core/words.js";
import { freshFolder } from "./support/folders.js";
import { onefold, percentile } from "./support/measure.js";
import { sizesOr } from "./support/peers.js";
import { PEOPLE_FIELDS, peopleWorkload } from "./support/people.js";
import { printTable } from "./support/report.js";

const [RECORDS] = sizesOr(1_000_000);
const REPEATS = 20;
const LOADING_MS = 10_000;
const TARGET_MS = { page: 200, decision: 100 };

const folder = freshFolder("dashboard");
const pipeline = {
  country: "US",
  sources: { people: { file: join(peopleWorkload(RECORDS), "records.csv"), key: "id" } },
  steps: { customers: { resolve: { from: ["people"], fields: PEOPLE_FIELDS } } },
};
writeFileSync(join(folder, "onefold.yaml"), JSON.stringify(pipeline));
const [node, ...command] = onefold();
execFileSync(node, [...command, "run", "--quiet"], { cwd: folder });

const server = spawn(node, [...command, "ui", "--port", "0"], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => server.kill());
const link = new URL(String(await once(server.stdout, "data")));

async function call<Reply>(path: string, body?: object): Promise<Reply> {
  const response = await fetch(`${link.origin}/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${link.hash.replace("#token=", "")}` },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json() as Promise<Reply>;
}

const lines: Record<string, string | number>[] = [];

/** Each turn asks for something else, so that no cache of answers can flatter the figures. */
async function time(
  name: string,
  work: (turn: number) => Promise<unknown>,
  target: number = TARGET_MS.page,
): Promise<void> {
  const timings: number[] = [];
  for (let turn = 0; turn < REPEATS; turn++) {
    const started = performance.now();
    await work(turn);
    timings.push(performance.now() - started);
  }
  lines.push({
    "": name,
    "First ms": Math.round(timings[0]),
    "Median ms": Math.round(percentile(timings, 0.5)),
    "Slowest ms": Math.round(Math.max(...timings)),
    "Target ms": target,
  });
}

const pairs: ReviewPair[] = [];
const decisions: DecisionStatus[] = [];
const by = "benchmark";
const search = (text?: string | null): Promise<unknown> => call("search", { text: text ?? "none", limit: 20 });

// The server loads the run in the background as it starts. A request in that time is reported on its own.
const asked = performance.now();
await call("review?limit=20");
lines.push({ "": "Review, while the server is still loading", "First ms": Math.round(performance.now() - asked) });
await setTimeout(LOADING_MS);

await time("Status, with the size of the queue", () => call("status").then(() => call("review?limit=0")));
await time("Runs", () => call("runs?limit=30"));
await time("Lineage, with 20 golden rows", async (turn) => {
  await call("runs/1");
  await call(`tables/customers?limit=20&offset=${Math.floor((turn * RECORDS) / (2 * REPEATS))}`);
});
const { total } = await call<ReviewPage>("review?limit=0");
await time("Review, 20 pairs", async (turn) => {
  pairs.push((await call<ReviewPage>(`review?limit=20&offset=${Math.floor((turn * total) / REPEATS)}`)).pairs[0]);
});
await time("Entities, the list", (turn) => call("search", { text: "", limit: 20, offset: turn * 20 }));
await time("Entities, by a family name", (turn) => search(pairs[turn].left.record.values.last_name));
await time("Entities, by an address", (turn) => search(pairs[turn].left.record.values.address));
await time("Entities, with no result", (turn) => search(`nobody${turn}`));
await time("One entity", (turn) => call(`entities/${pairs[turn].right.record.entityId}`));
await time("Model", () => call("model"));
await time("Look-up", (turn) => {
  const { values } = pairs[turn].left.record;
  return call("lookup", { record: Object.fromEntries(Object.keys(PEOPLE_FIELDS).map((name) => [name, values[name]])) });
});
await time(
  "Store a decision",
  async (turn) => {
    const { left, right } = pairs[turn];
    decisions.push(await call("decisions", { kind: "same", left: left.record.name, right: right.record.name, by }));
  },
  TARGET_MS.decision,
);
await time("Decisions", () => call("decisions?limit=25"));
await time("Undo a decision", (turn) => call(`decisions/${decisions[turn].number}/undo`, { by }), TARGET_MS.decision);

server.kill();
printTable(`The dashboard on ${formatCount(RECORDS)} records, with ${formatCount(total)} pairs to review`, lines);
