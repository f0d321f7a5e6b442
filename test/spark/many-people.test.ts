import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { pairwiseScores } from "../../bench/support/pairwise.js";
import { makePeople, PEOPLE_FIELDS } from "../../bench/support/people.js";
import { startWorker, stopProgram } from "../../scripts/spark-cluster.mjs";
import { Session } from "../../src/engines/spark/connect/session.js";
import { twinProjects } from "./both-engines.js";
import { CLUSTER_FOLDER } from "./cluster.js";

/** Ends a worker, and its executor, once tasks are writing the scores of pairs. */
function stopWorkerWhileScoring() {
  const { run } = Session.prototype;
  const outcome = { wasStopped: false };
  vi.spyOn(Session.prototype, "run").mockImplementation(async function (command) {
    const running = run.call(this, command);
    if (/\.cjs\\' score /.test(command.write?.input.sql.query ?? "")) {
      const attempts = join(command.write.path.replace("file:", ""), "_temporary/0/_temporary");
      const isWriting = () => existsSync(attempts) && readdirSync(attempts).length > 1;
      await vi.waitUntil(isWriting, { timeout: 300_000, interval: 10 });
      await stopProgram(CLUSTER_FOLDER, "worker-2");
      onTestFinished(() => startWorker(CLUSTER_FOLDER, "worker-2"));
      outcome.wasStopped = true;
    }
    return running;
  });
  return outcome;
}

test("100,000 people resolve as they do locally, though a worker fails on the way", async () => {
  const people = makePeople(100_000, 7, 0.4);
  const file = (header, cells) => `${header}\n${people.map((person, at) => `${at},${cells(person)}\n`).join("")}`;
  const twins = twinProjects(
    {
      sources: { records: { file: "records.csv", key: "id" } },
      steps: { people: { resolve: { from: "records", fields: PEOPLE_FIELDS } } },
      outputs: ["people", "people.members"].map((from) => ({ from, file: `${from}.csv` })),
    },
    {
      "records.csv": file(`id,${Object.keys(PEOPLE_FIELDS)}`, ({ line }) => line),
      "truth.csv": file("id,entity", ({ entity }) => entity),
    },
  );
  const worker = stopWorkerWhileScoring();
  await twins.runAlike();
  expect(worker.wasStopped).toBe(true);

  const [local, cluster] = twins.projects;
  const { F1 } = await pairwiseScores(cluster.path("people.members.csv"), cluster.path("truth.csv"));
  expect(Number(F1)).toBeGreaterThan(0.95);
  // Whole files are compared by the line, which keeps a failure's report short.
  for (const name of ["people.csv", "people.members.csv"]) {
    const [expected, found] = [local, cluster].map((project) => project.read(name).split("\n"));
    expect(found.filter((line, at) => line !== expected[at]).slice(0, 5)).toEqual([]);
    expect(found).toHaveLength(expected.length);
  }
});
