import { describe, expect, test } from "vitest";
import { planOf } from "../../src/core/plan.js";
import { backfill, loadPipeline } from "../../src/index.js";
import { csv, failure, makeProject, pluck } from "../support/project.js";
import { copying, historyOf, parts } from "./support.js";

test("two depots' logs become one day's report, whatever the host's time zone", async () => {
  const project = makeProject({
    "north.csv": csv("ref,fee,left_at", "7,12.50,2031-06-02 00:00:00", "8,3.00,2031-06-01 23:59:59"),
    "south.csv": csv("ticket,charge,day", "7,4.25,06/02/2031", "8,10.00,02/06/2031", "9,0.5,02/30/2031"),
    "onefold.yaml": {
      sources: {
        north: {
          file: "north.csv",
          day: "left_at",
          columns: { fee: "decimal", left_at: "timestamp" },
          select: { id: "'N-' || ref", fee: "fee", left_at: "left_at" },
        },
        south: {
          file: "south.csv",
          day: "day",
          maxRejects: 1,
          columns: { charge: "decimal", day: { type: "timestamp", format: "MM/DD/YYYY" } },
          select: { id: "'S-' || ticket", fee: "charge", left_at: "day" },
        },
      },
      steps: { trips: { union: ["north", "south"], contract: { unique: ["id"] } } },
      outputs: [{ from: "trips", file: "trips-{date}.csv" }],
    },
  });
  const { stdout } = await project.cli(["run", "--date", "2031-06-02", "--json"], { TZ: "Pacific/Auckland" });
  expect(JSON.parse(stdout).tables.south).toEqual({
    read: 3,
    rows: 1,
    filtered: 1,
    rejected: 1,
    totals: { charge: { read: "14.75", filtered: "10.00", rejected: "0.50", kept: "4.25" } },
  });
  expect(project.read("trips-2031-06-02.csv")).toBe(
    csv("id,fee,left_at", "N-7,12.50,2031-06-02T00:00:00", "S-7,4.25,2031-06-02T00:00:00"),
  );
});

test.each([
  ["America/Chicago", "2031-11-02", 25],
  ["America/Chicago", "2031-03-09", 23],
  ["America/Havana", "2023-03-12", 23],
  ["Asia/Kolkata", "2031-03-09", 24],
])("in %s, %s has %i hours", async (timezone, date, hours) => {
  const instants = Array.from({ length: 96 }, (_, hour) =>
    new Date(Date.parse(date) + (hour - 36) * 3_600_000).toISOString(),
  );
  for (const type of ["timestamptz", "timestamp"]) {
    const sources = { ticks: { text: csv("at", ...instants), day: "at", columns: { at: type } } };
    const { summary } = await makeProject().runObject({ timezone, sources }, { date });
    expect(summary.tables.ticks).toMatchObject({ rows: hours, filtered: 96 - hours });
  }
});

test.each([
  ["UTC", "2031-03-09"],
  ["America/Los_Angeles", "2031-03-08"],
  ["Pacific/Kiritimati", "2031-03-09"],
])("the default day is yesterday in the pipeline's time zone, %s", (timezone, date) => {
  expect(planOf(copying({ timezone }, { file: "{date}.csv" }), { now: new Date("2031-03-10T06:30:00Z") }).date).toBe(
    date,
  );
});

describe("a backfill", () => {
  const DAYS = ["2032-02-28", "2032-02-29", "2032-03-01"];
  const range = { from: DAYS[0], to: DAYS[2] };
  const daily = (settings = {}) =>
    copying({ outputs: [{ from: "parts", file: "out/{date}.csv" }], ...settings }, { file: "in/{date}.csv" });
  const setUp = (pipeline = daily(), days = DAYS) =>
    makeProject({
      "onefold.yaml": pipeline,
      ...Object.fromEntries(days.map((day) => [`in/${day}.csv`, parts(2, day)])),
    });
  const fill = async (project, options = range) => backfill(await loadPipeline(project.path("onefold.yaml")), options);

  test("runs each day in order, as a run of its own", async () => {
    const project = setUp();
    const { stdout } = await project.cli(["run", "--from", range.from, "--to", range.to, "--json"]);
    expect(pluck(JSON.parse(stdout).runs, "date")).toEqual(DAYS);
    expect(DAYS.map((day) => project.read(`out/${day}.csv`))).toEqual(DAYS.map((day) => parts(2, day)));
  });

  test("stops at the first bad day, and says how to go on", async () => {
    const project = setUp(daily(), [DAYS[0], DAYS[2]]);
    const error = await failure(fill(project));
    expect([error.code, error.message]).toEqual(["io", expect.stringContaining("--from 2032-02-29 --to 2032-03-01")]);
    expect(pluck(historyOf(project), "status")).toEqual(["succeeded", "failed"]);
  });

  test.each([
    [daily({ outputs: [{ from: "parts", file: "all.csv" }] }), range, /each day would overwrite all\.csv/],
    [
      daily({ outputs: [{ from: "parts", postgres: { url: "postgres://127.0.0.1:1/x", table: "t" } }] }),
      range,
      /overwrite the table t.*replaceDay/,
    ],
    [copying(), range, /neither day nor \{date\}/],
    [daily(), { from: DAYS[1], to: DAYS[0] }, /comes after the last/],
    [daily(), { from: "2031-02-29", to: DAYS[0] }, /not a date/],
  ])("is refused before it starts: %#", async (pipeline, days, message) => {
    const project = setUp(pipeline);
    expect(await failure(fill(project, days))).toMatchObject({
      code: "usage",
      message: expect.stringMatching(message),
    });
    expect(project.exists(".onefold")).toBe(false);
  });

  test("may rewrite an output that is the same on every day", async () => {
    const pipeline = daily();
    pipeline.sources.sizes = { text: csv("size", "large") };
    pipeline.outputs.push({ from: "sizes", file: "sizes.csv" });
    expect(await fill(setUp(pipeline))).toHaveLength(3);
  });

  test("of days with older columns does not trip the guards on the next night", async () => {
    const project = setUp(daily({ keepRuns: 1 }));
    const slim = csv("id", "1");
    project.save({ "in/2032-06-01.csv": slim, "in/2032-06-02.csv": slim });
    await project.run({ date: "2032-06-01" });
    await fill(project);
    expect((await project.run({ date: "2032-06-02" })).summary.warnings).toEqual([]);
  });
});
