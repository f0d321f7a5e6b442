// Kills the built command at random moments, while records change and a steward decides, and checks that nothing is
// lost. Usage: npm run test:kill -- [KILLS] [SEED]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const [KILLS = 200, SEED = 1] = process.argv.slice(2).map(Number);
const OUTPUTS = {
  "golden.csv": "people",
  "golden.parquet": "people",
  "members.jsonl": "people.members",
  "history.jsonl": "people.history",
  "records.json": "people.records",
};

const folder = mkdtempSync(join(tmpdir(), "kill-test-"));
const path = (...names) => join(folder, ...names);

let seed = SEED;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}
const below = (count) => Math.floor(random() * count);

/** What the command has printed when it starts, when it begins its outputs, and just before it commits. */
const CUES = ["", "start  outputs", "done   outputs"];

/** Runs the command, and notes how long it lasted from each cue. `kill` is a cue and the milliseconds after it. */
function onefold(args, kill) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: folder, env: { ...process.env, TMPDIR: path("tmp") } });
  const printed = { stdout: "", stderr: "" };
  const cuedAt = new Map();
  const watchCues = () => {
    for (const cue of CUES.filter((each) => !cuedAt.has(each) && printed.stderr.includes(each))) {
      cuedAt.set(cue, performance.now());
      if (cue === kill?.cue) setTimeout(() => child.kill("SIGKILL"), kill.delay);
    }
  };
  watchCues();
  for (const stream of ["stdout", "stderr"]) {
    child[stream].on("data", (chunk) => {
      printed[stream] += chunk;
      watchCues();
    });
  }
  return new Promise((done) =>
    child.on("close", (status, signal) => {
      const lasted = new Map([...cuedAt].map(([cue, time]) => [cue, performance.now() - time]));
      done({ ...printed, status, killed: signal === "SIGKILL", lasted });
    }),
  );
}

async function succeed(...args) {
  const result = await onefold(args);
  assert.equal(result.status, 0, `onefold ${args.join(" ")} failed:\n${result.stderr}`);
  return result;
}

/** Each record's email, by key. Records that share one are one person, so a changed email merges or splits. */
const emails = new Map();
const decisions = [];
let keysUsed = 0;

/** The first keys are never deleted, and each is decided at most once, so decisions cannot contradict each other. */
const DECIDABLE = 2 * KILLS;

function changeRecords(night, count) {
  const anyEmail = () => `person${below(2000)}@example.org`;
  for (let change = 0; change < count; change++) emails.set(keysUsed++, anyEmail());
  for (let change = 0; change < 20; change++) {
    emails.set(below(keysUsed), anyEmail());
    emails.delete(DECIDABLE + below(keysUsed - DECIDABLE));
  }
  const rows = [...emails].map(([key, email]) => `${key},${email},${night}\n`);
  writeFileSync(path("records.csv"), `id,email,night\n${rows.join("")}`);
}

async function decide() {
  const decision = {
    kind: random() < 0.5 ? "same" : "different",
    left: 2 * decisions.length,
    right: 2 * decisions.length + 1,
  };
  // Without the decision, the pair would come out the other way.
  if (decision.kind === "different") emails.set(decision.right, emails.get(decision.left));
  await succeed("decide", decision.kind, `records:${decision.left}`, `records:${decision.right}`, "--by", "kill-test");
  decisions.push(decision);
}

const readOutputs = () =>
  Object.fromEntries(Object.keys(OUTPUTS).map((file) => [file, readFileSync(path("out", file))]));
const rowsOf = (bytes) =>
  String(bytes)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function checkIds(before, after) {
  assert.ok(String(after["history.jsonl"]).startsWith(String(before["history.jsonl"])), "history was rewritten");
  const [issued, live] = [new Set(), new Set()];
  for (const { change, entity_id: id, previous_id: previous } of rowsOf(after["history.jsonl"])) {
    if (change === "created" || change === "split") {
      assert.ok(!issued.has(id), `${id} was issued twice`);
      issued.add(id);
      live.add(id);
    }
    if (change === "merged") live.delete(previous);
    if (change === "retired") live.delete(id);
  }
  const entityOf = new Map(rowsOf(after["members.jsonl"]).map(({ key, entity_id }) => [Number(key), entity_id]));
  assert.deepEqual(new Set(entityOf.values()), live, "the history does not lead to the published ids");
  for (const { kind, left, right } of decisions) {
    assert.equal(
      entityOf.get(left) === entityOf.get(right),
      kind === "same",
      `${left} and ${right} were decided ${kind}`,
    );
  }
}

mkdirSync(path("tmp"));
const pipeline = {
  keepRuns: 2,
  sources: { records: { file: "records.csv", key: "id" } },
  steps: { people: { resolve: { from: "records", fields: { email: "email" }, exact: ["email"] } } },
  outputs: Object.entries(OUTPUTS).map(([file, from]) => ({ from, file: `out/${file}` })),
};
writeFileSync(path("onefold.yaml"), JSON.stringify(pipeline));
changeRecords(0, DECIDABLE + 2000);
let { lasted } = await succeed("run");

const kills = { "all old": 0, "old and new": 0, "all new": 0 };
const killed = () => Object.values(kills).reduce((sum, count) => sum + count);
console.log(`Working in ${folder}, which stays if a check fails.`);

for (let night = 1; killed() < KILLS; night++) {
  const before = readOutputs();
  if (random() < 0.3 && 2 * decisions.length < DECIDABLE) await decide();
  changeRecords(night, 20);

  // A third of the runs that follow a kill are killed too. The cues aim many at the short time of publishing.
  const seen = [];
  do {
    const cue = CUES[below(CUES.length)];
    const result = await onefold(["run"], { cue, delay: random() * lasted.get(cue) });
    assert.ok(result.killed || result.status === 0, `a run after a kill failed:\n${result.stderr}`);
    if (!result.killed) break;
    seen.push(readOutputs());
  } while (random() < 1 / 3 && killed() + seen.length < KILLS);

  const next = await succeed("run");
  if (!next.stderr.includes("has changed since")) lasted = next.lasted;
  const after = readOutputs();
  for (const files of seen) {
    const changed = Object.keys(OUTPUTS).filter((file) => !files[file].equals(before[file]));
    for (const file of changed)
      assert.ok(files[file].equals(after[file]), `night ${night}: ${file} was neither old nor new`);
    const isAllNew = Object.keys(OUTPUTS).every((file) => files[file].equals(after[file]));
    if (changed.length === 0) kills["all old"]++;
    else kills[isAllNew ? "all new" : "old and new"]++;
  }
  checkIds(before, after);
  assert.deepEqual(
    [readdirSync(path("out")).sort(), readdirSync(path("tmp"))],
    [Object.keys(OUTPUTS).sort(), []],
    "leftovers",
  );
}

assert.equal(
  JSON.parse((await succeed("decide", "list", "--json")).stdout).total,
  decisions.length,
  "a decision is lost",
);
const runs = JSON.parse((await succeed("runs", "--limit", "1000", "--json")).stdout);
assert.deepEqual(
  runs.filter(({ status }) => status !== "succeeded" && status !== "interrupted"),
  [],
);
const finishedLater = runs.filter(({ warnings }) => warnings.some(({ code }) => code === "interrupted")).length;
console.log(`${killed()} kills and ${decisions.length} decisions: no partial output, lost decision or conflicting id.`);
console.log("The outputs just after a kill were", kills);
console.log(`${finishedLater} runs were killed after their commit, and finished by the next.`);
rmSync(folder, { recursive: true });
