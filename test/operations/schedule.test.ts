import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { keepSchedule } from "../../src/app/schedule/schedule.js";
import { loadPipeline, run } from "../../src/index.js";
import { takeRunLock } from "../../src/store/lock.js";
import { startCommand } from "../support/processes.js";
import { failure, pluck } from "../support/project.js";
import { copying, copyProject, historyOf, parts, STATE } from "./support.js";

const dailyProject = (schedule, timezone = "UTC") =>
  copyProject({ schedule, timezone, outputs: [{ from: "parts", file: "{date}.csv" }] });

/** Keeps the schedule between two instants on a clock that never really waits. Returns each run's day and start. */
async function play(project, start, end, { onSleep = () => {}, runMs = 0 } = {}) {
  const stop = new AbortController();
  const [started, failures] = [[], []];
  let time = Date.parse(start);
  await keepSchedule({
    signal: stop.signal,
    clock: {
      now: () => new Date(time),
      async sleep(milliseconds) {
        time += milliseconds;
        onSleep(new Date(time).toISOString().slice(0, 19));
        if (time >= Date.parse(end)) stop.abort();
      },
    },
    load: () => loadPipeline(project.path("onefold.yaml")),
    run(pipeline, date) {
      started.push(`${date} at ${new Date(time).toISOString().slice(5, 16)}`);
      time += runMs;
      if (time >= Date.parse(end)) stop.abort();
      return run(pipeline, { date, scheduled: true });
    },
    onWait: () => {},
    onFailure: (error) => failures.push(error.code),
  });
  return { started, failures };
}

test.each([
  [
    "skips 02:15",
    "2031-03-29",
    "2031-04-01",
    ["2031-03-28 at 03-29T01:15", expect.stringMatching(/^2031-03-29 at 03-30T01:/), "2031-03-30 at 03-31T00:15"],
  ],
  [
    "has 02:15 twice",
    "2031-10-25",
    "2031-10-28",
    ["2031-10-24 at 10-25T00:15", "2031-10-25 at 10-26T00:15", "2031-10-26 at 10-27T01:15"],
  ],
])("runs once a night in the pipeline's time zone, also when the clock %s", async (_, start, end, expected) => {
  expect((await play(dailyProject("15 2 * * *", "Europe/Paris"), start, end)).started).toEqual(expected);
});

test("catches up on the scheduled days that no run has published", async () => {
  const project = dailyProject("0 3 * * 1-5");
  await play(project, "2031-07-02", "2031-07-03");
  await project.run({ date: "2031-07-06" });
  const { started } = await play(project, "2031-07-08T12:00Z", "2031-07-08T13:00Z");
  expect(started).toEqual(["2031-07-02", "2031-07-03", "2031-07-07"].map((day) => `${day} at 07-08T12:00`));
  expect((await play(project, "2031-07-08T14:00Z", "2031-07-08T15:00Z")).started).toEqual([]);
});

test("does not catch up on a day that would overwrite a later one", async () => {
  const project = copyProject({ schedule: "0 3 * * *" }, { add: { day: "'{date}'" } });
  await play(project, "2031-07-02", "2031-07-03");
  await project.run({ date: "2031-07-03" });
  expect((await play(project, "2031-07-05T12:00Z", "2031-07-05T13:00Z")).started).toEqual([
    "2031-07-04 at 07-05T12:00",
  ]);
});

test("at start-up, finishes a run that was cut off after its commit", async () => {
  const project = dailyProject("0 3 * * *");
  await startCommand(project, ["run", "--date", "2031-07-01"], { at: "renameSync .*2031" }).ended;
  expect(project.exists("2031-07-01.csv")).toBe(false);
  await play(project, "2031-07-02T04:00Z", "2031-07-02T05:00Z");
  expect(project.read("2031-07-01.csv")).toBe(parts(10));
});

test("a schedule of every second catches up once for each day", async () => {
  const project = dailyProject("* * * * * *", "Asia/Tokyo");
  await project.run({ date: "2031-07-01" });
  const { started } = await play(project, "2031-07-04T20:00:00Z", "2031-07-04T20:00:00.500Z");
  expect(started.map((each) => each.slice(0, 10))).toEqual(["2031-07-02", "2031-07-03", "2031-07-04"]);
});

test("without a business day, one run makes up for all that were missed", async () => {
  const project = copyProject({ schedule: "0 3 * * *" });
  await project.run();
  const start = new Date(Date.now() + 9 * 86_400_000).toISOString().slice(0, 10);
  expect((await play(project, `${start}T10:00Z`, `${start}T11:00Z`)).started).toHaveLength(1);
});

test("survives a failed run and a broken pipeline file, and then makes up for both", async () => {
  const project = dailyProject("0 3 * * *");
  const pipeline = project.read("onefold.yaml");
  rmSync(project.path("parts.csv"));
  const edits = {
    "2031-07-02T12:00:00": { "onefold.yaml": "sources: [" },
    "2031-07-03T12:00:00": { "onefold.yaml": pipeline, "parts.csv": parts(2) },
  };
  const { started, failures } = await play(project, "2031-07-02", "2031-07-05", {
    onSleep: (now) => project.save(edits[now] ?? {}),
  });
  expect(failures).toEqual(["io", "usage"]);
  expect(started).toEqual([
    "2031-07-01 at 07-02T03:00",
    ...["01", "02", "03"].map((day) => `2031-07-${day} at 07-04T03:00`),
  ]);
});

test("times that pass during a long run make one more run, after it", async () => {
  const { started } = await play(copyProject({ schedule: "*/10 * * * *" }), "2031-07-02T00:05Z", "2031-07-02T01:10Z", {
    runMs: 35 * 60_000,
  });
  expect(started.map((each) => each.slice(-5))).toEqual(["00:10", "00:45"]);
});

test("waits for a run that somebody else started", async () => {
  const project = dailyProject("0 3 * * *");
  await project.run({ date: "2031-06-30" });
  const unlock = takeRunLock(project.path(STATE));
  const onSleep = (now) => now === "2031-07-02T03:02:00" && unlock();
  expect(await play(project, "2031-07-02T02:00Z", "2031-07-02T04:00Z", { onSleep })).toEqual({
    started: ["2031-07-01 at 07-02T03:02"],
    failures: [],
  });
});

test("a pipeline without a schedule is refused", async () => {
  expect((await failure(play(copyProject(), "2031-07-02", "2031-07-03"))).message).toMatch(/has no schedule/);
});

test("the command runs on the real clock, and stops cleanly on a signal", async () => {
  const project = copyProject();
  project.save({ "onefold.yaml": copying({ schedule: "* * * * * *" }) });
  const scheduler = startCommand(project, ["schedule", "--log-format", "json"]);
  await scheduler.says(/"run\.end","pipeline":"onefold","run":2.*\n.*schedule\.wait/);
  scheduler.child.kill("SIGTERM");
  const { status, stderr } = await scheduler.ended;
  expect([status, JSON.parse(stderr.trim().split("\n").at(-1)).event]).toEqual([0, "schedule.stop"]);
  expect(pluck(historyOf(project), "scheduled").slice(0, 2)).toEqual([true, true]);
});
