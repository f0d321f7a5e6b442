import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import Database from "libsql";
import { expect, test } from "vitest";
import { isRunning } from "../../src/store/lock.js";
import { csv, failure, pluck } from "../support/project.js";
import { copyProject, historyOf, keptRuns, parts, STATE } from "./support.js";

const modeOf = (path) => statSync(path).mode & 0o777;

test.each(["new", "empty"])("a state folder that is %s becomes private, and git ignores it", async (kind) => {
  const project = copyProject({ state: "work/state" });
  if (kind === "empty") mkdirSync(project.path("work/state"), { recursive: true, mode: 0o755 });
  await project.run();
  expect(modeOf(project.path("work/state"))).toBe(0o700);
  expect(project.read("work/state/.gitignore")).toBe("*\n");
  expect(modeOf(project.path("work"))).toBe(0o777 & ~process.umask());
});

test("a folder with other files is left as it is, and only the store's own files are private", async () => {
  const project = copyProject({ state: "." });
  chmodSync(project.folder, 0o755);
  await project.run();
  expect([modeOf(project.folder), project.exists(".gitignore")]).toEqual([0o755, false]);
  expect([modeOf(project.path("store.db")), modeOf(project.path("runs"))]).toEqual([0o600, 0o700]);
});

test("a runs folder without a store is never taken over, as pruning would delete from it", async () => {
  const project = copyProject({ state: "." });
  project.save({ "runs/1/weights.txt": "mine" });
  expect((await failure(project.run())).message).toMatch(/runs folder but no store\.db/);
  expect(project.read("runs/1/weights.txt")).toBe("mine");
});

test.each([
  ["a newer format", "PRAGMA user_version = 99", /store format 99.*Upgrade/],
  ["another program's database", "CREATE TABLE recipes (name)", /belongs to another program/],
])("%s is refused, untouched", async (_, sql, message) => {
  const project = copyProject({ state: "state" });
  mkdirSync(project.path("state"));
  const database = new Database(project.path("state/store.db"));
  database.exec(sql);
  database.close();
  const before = readFileSync(project.path("state/store.db"));
  expect(await failure(project.run())).toMatchObject({ code: "usage", message: expect.stringMatching(message) });
  expect(readdirSync(project.path("state"))).toEqual(["store.db"]);
  expect(readFileSync(project.path("state/store.db"))).toEqual(before);
  expect(project.exists("out.csv")).toBe(false);
});

test("a state folder that cannot be made is named, with the setting", async () => {
  const error = await failure(copyProject({ state: "parts.csv/state" }).run());
  expect([error.code, error.message]).toEqual(["io", expect.stringMatching(/^The state folder .* set state to/)]);
});

test("a damaged store is named, with the remedy", async () => {
  const project = copyProject();
  project.save({ [`${STATE}/store.db`]: "not a database, whatever its name says" });
  expect(await failure(project.run())).toMatchObject({
    code: "io",
    message: expect.stringMatching(/store\.db cannot be opened.*backup/),
  });
});

test("pruning keeps the newest runs and the current one, however many failures follow, and all of the history", async () => {
  const project = copyProject({ keepRuns: 2 });
  for (const size of [10, 11, 12]) {
    project.save({ "parts.csv": parts(size) });
    await project.run();
  }
  expect(keptRuns(project)).toEqual([2, 3]);
  project.save({ "parts.csv": parts(0) });
  for (let night = 0; night < 4; night++) await failure(project.run());
  expect(keptRuns(project)).toEqual([3, 6, 7]);
  expect(pluck(historyOf(project), "status")).toEqual([...Array(3).fill("succeeded"), ...Array(4).fill("failed")]);
});

test("a pruned run's sample rows leave the history with it", async () => {
  const project = copyProject({ keepRuns: 1 }, { contract: { pattern: { name: "^part" } } });
  project.save({ "parts.csv": csv("id,name", "1,Ottoline Brack") });
  await failure(project.run());
  expect(JSON.stringify(historyOf(project))).toContain("Ottoline");
  project.save({ "parts.csv": parts(3) });
  await project.run();
  expect(JSON.stringify(historyOf(project))).not.toContain("Ottoline");
  expect(historyOf(project)[0].violations).toMatchObject([{ code: "pattern", count: 1 }]);
});

test("a run in this very process reads as running, and looking neither frees nor takes its lock", async () => {
  const project = copyProject();
  const { promise: held, resolve: release } = withResolvers();
  const { promise: begun, resolve: onTask } = withResolvers();
  async function* rows() {
    yield { id: await held };
  }
  const running = project.runObject({ state: STATE, sources: { parts: { rows: rows() } } }, { onTask });
  await begun;
  expect(pluck(historyOf(project), "status")).toEqual(["running"]);
  expect((await failure(project.run())).code).toBe("busy");
  expect((await project.cli(["run"])).status).toBe(4);
  release(1);
  await running;
  expect(isRunning(project.path(STATE))).toBe(false);
  expect(pluck(historyOf(project), "status")).toEqual(["succeeded"]);
});

function withResolvers() {
  let resolve = (_value) => {};
  const promise = new Promise((done) => {
    resolve = done;
  });
  return { promise, resolve };
}
