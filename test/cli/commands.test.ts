import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { csv, makeProject } from "../support/project.js";

const files = {
  "2026 sales.csv": csv("till,amount,flag", "7,1.10,F", "guest,0.1234567890123456789,NA"),
  "tills.csv": csv("code,amount,town", "T-007,9,Leith"),
};

test("join writes CSV to stdout, values as written, and its summary to stderr", async () => {
  const args = [
    "join",
    "2026 sales.csv",
    "tills.csv",
    "--key",
    "till=code",
    "--normalize",
    "digits",
    "--take",
    "amount,town",
  ];
  const project = makeProject(files);
  const { status, stdout, stderr } = await project.cli(args);
  expect([status, stdout]).toEqual([
    0,
    csv("till,amount,flag,tills__amount,town", "7,1.10,F,9,Leith", "guest,0.1234567890123456789,NA,,"),
  ]);
  expect(stderr).toContain("2 _2026_sales | 1 matched (50%) | 1 unmatched | 0 duplicate rows introduced");
  expect(readdirSync(project.folder).sort()).toEqual(Object.keys(files));
});

test.each([
  [["join", "tills.csv", "tills.csv", "--key", "code", "--how", "sideways"], 2, "usage", /sideways/],
  [["join", "tills.csv", "tills.csv", "--key", "cod"], 1, "data", /Did you mean code/],
  [["join", "tills.csv", "absent.csv", "--key", "code"], 3, "io", /absent\.csv/],
  [["run"], 2, "usage", /onefold\.yaml does not exist/],
])("%j exits %i with JSON and no stack trace", async (args, exit, code, message) => {
  const { status, stdout, stderr } = await makeProject(files).cli([...args, "--json"]);
  expect([status, JSON.parse(stdout)]).toMatchObject([
    exit,
    { status: "failed", error: { code, message: expect.stringMatching(message) } },
  ]);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("check tries every step and writes nothing", async () => {
  const pipeline = (take) => ({
    "onefold.yaml": {
      sources: { a: { file: "2026 sales.csv", contract: { minRows: 1 } }, b: { file: "tills.csv" } },
      steps: { j: { join: { left: "a", right: "b", key: { till: "code" }, take } } },
      outputs: [{ from: "j", file: "out/j.csv" }],
    },
  });
  const project = makeProject({ ...files, ...pipeline(["town"]) });
  expect((await project.cli(["check"])).status).toBe(0);
  expect(readdirSync(project.folder).sort()).toEqual([...Object.keys(files), "onefold.yaml"].sort());
  project.save(pipeline(["city"]));
  expect(await project.cli(["check"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("b has no column city"),
  });
});

test("data cannot send control codes to the terminal", async () => {
  const project = makeProject({ "a.csv": csv("id,\u001b[2Jx", "1,2") });
  const { stderr } = await project.cli(["join", "a.csv", "a.csv", "--key", "code"]);
  expect(stderr).toContain("\\x1b[2Jx");
  expect(stderr).not.toContain("\u001b");
});

test("check stops at a renamed column that the next run would stop at", async () => {
  const project = makeProject({
    "a.csv": csv("id,phone", "1,555"),
    "onefold.yaml": { sources: { a: { file: "a.csv" } }, outputs: [{ from: "a", file: "out.csv" }] },
  });
  await project.run();
  expect((await project.cli(["check"])).status).toBe(0);
  project.save({ "a.csv": csv("id,telephone", "1,555") });
  expect(await project.cli(["check"])).toMatchObject({ status: 1, stderr: expect.stringContaining("now telephone") });
  expect(JSON.parse((await project.cli(["runs", "-n", "5", "--json"])).stdout)).toHaveLength(1);
});

test("a mistake in the arguments points to that command's help", async () => {
  const { status, stderr } = await makeProject().cli(["decide", "same", "crm:1"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("See onefold decide same --help.")]);
});
