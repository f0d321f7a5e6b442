import { chmodSync, cpSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { startCommand } from "../support/processes.js";
import { csv, failure, makeProject, pluck } from "../support/project.js";
import { copying, copyProject, historyOf, keptRuns, parts, stagedFiles } from "./support.js";

const [OLD, NEW] = [parts(10, "old"), parts(10, "new")];
const FILES = ["out/a.csv", "out/b.csv"];
const outputsOf = (project) => FILES.map(project.read);

/** Has published OLD to two files, and its source now holds NEW. */
async function beforeSecondRun() {
  const outputs = FILES.map((file) => ({ from: "parts", file }));
  const project = makeProject({ "parts.csv": OLD, "onefold.yaml": copying({ outputs, keepRuns: 1 }) });
  await project.run();
  project.save({ "parts.csv": NEW });
  return project;
}

describe("a kill", () => {
  test.each([
    ["before the run has its folder", "mkdirSync .*runs/2", [OLD, OLD], false, "interrupted"],
    ["with the outputs written", "open .*\\.onefold-", [OLD, OLD], false, "interrupted"],
    ["before the manifest", "renameSync .*manifest", [OLD, OLD], false, "interrupted"],
    ["inside the commit", "exec COMMIT", [OLD, OLD], false, "interrupted"],
    ["just after the commit", "renameSync .*a\\.csv", [OLD, OLD], true, "interrupted"],
    ["between two outputs", "renameSync .*b\\.csv", [NEW, OLD], true, "interrupted"],
    ["before publishing is recorded", "unpublished = NULL", [NEW, NEW], true, "interrupted"],
    ["while pruning", "rmSync .*runs/1$", [NEW, NEW], true, "succeeded"],
  ])("%s leaves whole files, and the next run settles it", async (_, at, files, committed, status) => {
    const project = await beforeSecondRun();
    expect((await startCommand(project, ["run"], { at }).ended).killedBy).toBe("SIGKILL");
    expect(outputsOf(project)).toEqual(files);
    expect(historyOf(project)[1].status).toBe(status);

    // The next run fails, so whatever is published now can only be the killed run's.
    rmSync(project.path("parts.csv"));
    expect((await failure(project.run())).message).toMatch(/parts\.csv does not exist/);
    expect(outputsOf(project)).toEqual(committed ? [NEW, NEW] : [OLD, OLD]);
    expect(historyOf(project)[1].status).toBe(committed ? "succeeded" : "interrupted");
    expect([...stagedFiles(project), ...readdirSync(project.path("tmp"))]).toEqual([]);

    project.save({ "parts.csv": NEW });
    await project.run();
    expect([outputsOf(project), keptRuns(project)]).toEqual([[NEW, NEW], [4]]);
  });

  test.each(["writeFileSync .*gitignore", "writeFileSync .*store\\.db", "CREATE TABLE", "INSERT INTO runs"])(
    "of the very first run, at %s, does not hinder the next",
    async (at) => {
      const project = copyProject();
      expect((await startCommand(project, ["run"], { at }).ended).killedBy).toBe("SIGKILL");
      expect((await project.run()).summary.run).toBe(1);
      expect(project.read(".onefold/onefold/.gitignore")).toBe("*\n");
    },
  );

  test("of a command without state is cleaned up by the next", async () => {
    const project = makeProject({ "a.csv": OLD, "b.csv": NEW, "joined.csv": "earlier" });
    const join = ["join", "a.csv", "b.csv", "--key", "id", "-o"];
    await startCommand(project, [...join, "joined.csv"], { at: "renameSync" }).ended;
    expect([project.read("joined.csv"), stagedFiles(project).length]).toEqual(["earlier", 1]);
    expect((await startCommand(project, [...join, "other.csv"]).ended).status).toBe(0);
    expect([...stagedFiles(project), ...readdirSync(project.path("tmp"))]).toEqual([]);
  });

  test("is finished where the project now lies, and a staged file that was deleted is reported", async () => {
    const project = await beforeSecondRun();
    await startCommand(project, ["run"], { at: "renameSync .*a\\.csv" }).ended;
    const copy = makeProject();
    cpSync(project.folder, copy.folder, { recursive: true });
    rmSync(copy.path(stagedFiles(copy)[0]));
    rmSync(copy.path("parts.csv"));
    const { summary } = await failure(copy.run());
    expect(pluck(summary.warnings, "code")).toEqual(["unpublished"]);
    expect([outputsOf(copy).sort(), outputsOf(project)]).toEqual([
      [NEW, OLD],
      [OLD, OLD],
    ]);
  });
});

test("a second run exits 4 while the first lives, and goes ahead once it is dead", async () => {
  const project = copyProject();
  const first = startCommand(project, ["run"], { at: "exec COMMIT", signal: "SIGSTOP" });
  await first.says(/signalled/);
  expect(await project.cli(["run"])).toMatchObject({ status: 4, stderr: expect.stringContaining("in progress") });
  expect(pluck(historyOf(project), "status")).toEqual(["running"]);
  first.child.kill("SIGKILL");
  await first.ended;
  await project.run();
  expect(pluck(historyOf(project), "status")).toEqual(["interrupted", "succeeded"]);
});

test("a failure after the commit says so, and the next run publishes the rest", async () => {
  const project = await beforeSecondRun();
  const paused = startCommand(project, ["run"], { at: "exec COMMIT", signal: "SIGSTOP" });
  await paused.says(/signalled/);
  rmSync(project.path("out/b.csv"));
  mkdirSync(project.path("out/b.csv"));
  const resuming = setInterval(() => paused.child.kill("SIGCONT"), 20);
  const { status, stderr } = await paused.ended.finally(() => clearInterval(resuming));
  expect([status, stderr]).toEqual([3, expect.stringMatching(/out\/b\.csv.*\nRun 2 had already committed/)]);
  expect(historyOf(project)[1]).toMatchObject({ status: "failed", committed: true });

  expect((await failure(project.run())).message).toMatch(/^Run 2 still has outputs to publish: out\/b\.csv/);
  rmSync(project.path("out/b.csv"), { recursive: true });
  await project.run();
  expect(outputsOf(project)).toEqual([NEW, NEW]);
});

test("a write that runs out of room publishes nothing and leaves nothing", async () => {
  const project = await beforeSecondRun();
  project.save({ "parts.csv": parts(60_000) });
  const through = ["sh", "-c", 'ulimit -f 500 && exec "$@"', "sh"];
  const { status, stderr } = await startCommand(project, ["run"], { through }).ended;
  expect([status, stderr]).toEqual([
    3,
    expect.stringMatching(/error: out\/[ab]\.csv: Writing in .*out failed: File too large\.\n/),
  ]);
  expect([outputsOf(project), stagedFiles(project)]).toEqual([[OLD, OLD], []]);
  expect(pluck(historyOf(project), "status")).toEqual(["succeeded", "failed"]);
  expect((await project.run()).summary.outputs[0].rows).toBe(60_000);
});

describe("Ctrl-C", () => {
  test("stops a query that would never end, and cleans up", async () => {
    const endless = {
      sql: "SELECT sum(hash(a.range, b.range)) AS total FROM range(10000000) AS a, range(10000000) AS b",
    };
    const project = copyProject({ steps: { endless } });
    const run = startCommand(project, ["run"]);
    await run.says(/done +parts/);
    run.child.kill("SIGINT");
    expect((await run.ended).status).toBe(130);
    expect([project.exists("out.csv"), readdirSync(project.path("tmp"))]).toEqual([false, []]);
    expect(historyOf(project)).toMatchObject([{ status: "failed", error: { code: "cancelled" } }]);
  });

  test.each([
    ["with the outputs staged publishes none", "open .*\\.onefold-", 130, OLD],
    ["after the commit publishes them all", "renameSync .*a\\.csv", 0, NEW],
  ])("%s", async (_, at, status, content) => {
    const project = await beforeSecondRun();
    expect((await startCommand(project, ["run"], { at, signal: "SIGINT" }).ended).status).toBe(status);
    expect([outputsOf(project), stagedFiles(project)]).toEqual([[content, content], []]);
  });
});

describe("a file that is replaced", () => {
  test("keeps its permissions, and a link its target", async () => {
    const project = await beforeSecondRun();
    chmodSync(project.path("out/a.csv"), 0o640);
    rmSync(project.path("out/b.csv"));
    symlinkSync("../share/b.csv", project.path("out/b.csv"));
    await project.run();
    expect(statSync(project.path("out/a.csv")).mode & 0o777).toBe(0o640);
    expect([lstatSync(project.path("out/b.csv")).isSymbolicLink(), project.read("share/b.csv")]).toEqual([true, NEW]);
  });

  test.each([
    ["taken.csv", "it is a folder"],
    ["parts.csv/below.csv", "a part of its path is a file"],
  ])("%s fails before the commit, because %s", async (file, reason) => {
    const project = copyProject({ outputs: ["out.csv", file].map((each) => ({ from: "parts", file: each })) });
    project.save({ "taken.csv/inside.txt": "", "out.csv": csv("earlier") });
    const { code, message, summary } = await failure(project.run());
    expect([code, message, summary.committed]).toEqual([
      "io",
      `${file}: cannot be written, because ${reason}.`,
      undefined,
    ]);
    expect([project.read("out.csv"), stagedFiles(project)]).toEqual([csv("earlier"), []]);
  });

  // Permissions do not bind root.
  test.skipIf(process.getuid?.() === 0)("must be writable", async () => {
    const project = await beforeSecondRun();
    chmodSync(project.path("out/b.csv"), 0o444);
    expect((await failure(project.run())).message).toMatch(/b\.csv: .*permission is denied/);
    expect(outputsOf(project)).toEqual([OLD, OLD]);
  });
});
