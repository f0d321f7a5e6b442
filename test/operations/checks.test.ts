import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { check } from "../../src/index.js";
import { failure, makeProject } from "../support/project.js";
import { parts } from "./support.js";

const to = (...outputs) => ({
  outputs: outputs.map((output) => ({ from: "parts", ...(typeof output === "string" ? { file: output } : output) })),
});
const reading = (file, more = {}) => ({ sources: { parts: { file, ...more } } });
const postgres = { url: "postgres://127.0.0.1:1/unused", table: "parts" };

function setUp(settings) {
  const project = makeProject({ "in/parts.csv": parts(3), "kept/last.csv": parts(3), "links/.keep": "" });
  symlinkSync("in", project.path("alias"));
  symlinkSync("../kept/last.csv", project.path("links/latest.csv"));
  return { project, pipeline: { folder: project.folder, state: "state", ...reading("in/parts.csv"), ...settings } };
}

test.each([
  ["the source itself", to("./in/../in/parts.csv"), /is an output and also a source: parts reads it as in\/parts\.csv/],
  ["the source in other letters", to("in/PARTS.csv"), /also a source/],
  ["the source through a linked folder", to("alias/parts.csv"), /also a source/],
  [
    "a new file that the source's glob would match",
    { ...reading("in/*.csv"), ...to("in/all.csv") },
    /reads it as in\/\*\.csv/,
  ],
  [
    "the same, deeper and through a link",
    { ...reading("alias/**/*.{csv,tsv}"), ...to("in/new/ALL.tsv") },
    /also a source/,
  ],
  ["the same, from the project's folder", { ...reading("**/*.csv"), ...to("all.csv") }, /also a source/],
  ["the target of a link that the glob finds", { ...reading("links/*.csv"), ...to("kept/last.csv") }, /also a source/],
  ["one file twice", to("in/x.csv", "alias/X.csv"), /outputs\.0 and outputs\.1 both write/],
  ["lineage events into a source", { openLineage: { file: "in/parts.csv" } }, /also a source/],
  ["into the store", to("state/runs/1/parts.parquet"), /state folder's own files/],
  ["an unknown extension", to("out.doc"), /does not tell its format/],
  ["gzipped Parquet", to("out.parquet.gz"), /compressed already/],
  ["a mode on a file", to({ file: "out.csv", mode: "append" }), /mode/],
  ["a key on a file", to({ file: "out.csv", key: "id" }), /key/],
  ["a format on a table", to({ postgres, format: "csv" }), /format applies only to an output with a file/],
  ["escapeFormulas on JSON", to({ file: "out.json", escapeFormulas: false }), /escapeFormulas applies only/],
  ["one table's rows twice", to({ rows: true }, { rows: true, lineage: true }), /handed back twice/],
  ["append with day", { ...reading("in/parts.csv", { day: "at" }), ...to({ postgres, mode: "append" }) }, /replaceDay/],
  ["append from a dated file", { ...reading("in/{date}.csv"), ...to({ postgres, mode: "append" }) }, /replaceDay/],
  ["a minute that does not exist", { schedule: "75 2 * * *" }, /"75 2 \* \* \*" is not a cron expression/],
  ["a time of day for a schedule", { schedule: "02:15" }, /not a cron expression.*"15 2 \* \* \*"/],
  ["a day that never comes", { schedule: "0 0 30 2 *" }, /no time in the future/],
  ["a webhook that is no address", { alerts: { webhook: "#data-alerts" } }, /alerts\.webhook is not a web address/],
])("run and check refuse %s", async (_, settings, message) => {
  const { project, pipeline } = setUp(settings);
  for (const attempt of [() => check(pipeline), () => project.runObject(pipeline)]) {
    expect(await failure(attempt())).toMatchObject({ code: "usage", message: expect.stringMatching(message) });
  }
  expect([project.read("in/parts.csv"), project.exists("state")]).toEqual([parts(3), false]);
});

test("an output beside a glob's files is fine when the glob cannot match it", async () => {
  const { project, pipeline } = setUp({
    ...reading("in/*.csv"),
    ...to("in/all.jsonl", "in/done/all.csv", "in-all.csv"),
  });
  expect((await project.runObject(pipeline)).summary.outputs).toHaveLength(3);
});
