import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { csv, failure, makeProject, pluck } from "../support/project.js";
import { startReceiver } from "../support/receiver.js";
import { runEvent } from "./open-lineage-rules.js";
import { copyProject, historyOf, parts } from "./support.js";

const PRIVATE = "Ottoline Brack";
const textsOf = ({ requests }) => requests.map(({ body }) => body.text);

test("with --log-format json, every line of stderr is an event, on failure too", async () => {
  const project = copyProject();
  const log = async (...more) =>
    (await project.cli(["run", "--log-format", "json", ...more])).stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  expect(await log()).toMatchObject([
    {
      event: "task.start",
      level: "info",
      pipeline: "onefold",
      run: 1,
      task: "parts",
      time: expect.stringMatching(/Z$/),
    },
    { event: "task.end", task: "parts", status: "succeeded", rows: 10, durationMs: expect.any(Number) },
    { event: "task.start", task: "outputs" },
    { event: "task.end", task: "outputs", rows: 10 },
    { event: "run.end", status: "succeeded", outputs: [{ to: "out.csv" }] },
  ]);
  rmSync(project.path("parts.csv"));
  expect((await log()).slice(1)).toMatchObject([
    { event: "task.end", level: "error", error: expect.stringContaining("parts.csv does not exist") },
    { event: "run.end", status: "failed" },
    { event: "error", code: "io" },
  ]);
  expect(await log("--no-such-flag")).toMatchObject([{ event: "error", code: "usage" }]);
});

describe("alerts", () => {
  test("tell of a failure and of the recovery, and of no ordinary run", async () => {
    const slack = await startReceiver();
    const project = copyProject({ name: "stock", alerts: { webhook: slack.url } });
    await project.run();
    rmSync(project.path("parts.csv"));
    await failure(project.run());
    project.save({ "parts.csv": parts(10) });
    await project.run();
    await project.run();
    expect(textsOf(slack)).toEqual([
      "Onefold: stock failed (run 2)\nA source or destination is missing, unreachable or failing, in parts.\nNothing was published.\nFor the details: onefold runs 2",
      "Onefold: stock recovered (run 3)\nRun 2 had failed.\nFor the details: onefold runs 3",
    ]);
  });

  test("tell of a contract's warning, with a column's name kept as text", async () => {
    const slack = await startReceiver();
    const project = copyProject(
      { alerts: { webhook: slack.url } },
      { contract: { required: ["<!channel>"], severity: "warn" } },
    );
    project.save({ "parts.csv": csv("id,<!channel>", "1,") });
    await project.run();
    expect(textsOf(slack)).toEqual([
      expect.stringContaining("with warnings (run 1)\nparts: required on &lt;!channel&gt; is broken by 1 row"),
    ]);
  });

  test("tell of a stale source", async () => {
    const slack = await startReceiver();
    const project = copyProject({ alerts: { webhook: slack.url } }, { onUnreachable: "useLast" });
    await project.run();
    rmSync(project.path("parts.csv"));
    await project.run();
    expect(textsOf(slack)).toEqual([expect.stringContaining("parts: stale")]);
  });

  test("tell of a variable that is not set, from the built command", async () => {
    const slack = await startReceiver();
    const project = copyProject({ alerts: { webhook: "${HOOK}" } }, { file: "${NOT_SET_ANYWHERE}" });
    expect((await project.cli(["run"], { HOOK: slack.url })).status).toBe(2);
    expect(textsOf(slack)).toEqual([expect.stringContaining("settings are wrong")]);
  });
});

test.each([
  ["a broken contract", { contract: { unique: ["name"], pattern: { name: "^x" } } }],
  ["a contract's warning", { contract: { values: { name: ["x"] }, severity: "warn" } }],
  ["a repeated key", { key: "name" }],
  ["rejects", { columns: { name: "date" } }],
  ["a failed cast in SQL", { add: { number: "CAST(name AS INTEGER)" } }],
])("%s quotes the data to the user, and to no receiver", async (_, source) => {
  const receiver = await startReceiver();
  const project = copyProject({ alerts: { webhook: receiver.url }, openLineage: { url: receiver.url } }, source);
  project.save({ "parts.csv": csv("id,name", `1,${PRIVATE}`, `2,${PRIVATE}`) });
  const { summary } = await project.run().catch((error) => error);
  expect(JSON.stringify(summary)).toContain(PRIVATE);
  expect(receiver.requests).toHaveLength(3);
  expect(pluck(receiver.requests, "text").join()).not.toContain("Ottoline");
});

test.each([
  ["answers with an error", () => 500, "it answered 500"],
  ["redirects", () => 302, "it answered 302"],
  ["hangs", () => undefined, "it did not answer in time"],
])("a receiver that %s costs the run only a warning", async (_, statusOf, reason) => {
  const receiver = await startReceiver(statusOf);
  const webhook = `${receiver.url}/hooks/s3cr3t`;
  const project = copyProject({ alerts: { webhook } }, { contract: { minRows: 99, severity: "warn" } });
  const { summary } = await project.run();
  expect([summary.status, summary.warnings.at(-1).message]).toEqual([
    "succeeded",
    `The alert was not delivered: ${reason}.`,
  ]);
  expect(historyOf(project)[0].warnings).toEqual(summary.warnings);
  expect(JSON.stringify(summary)).not.toContain("s3cr3t");
});

describe("OpenLineage", () => {
  const pipeline = (openLineage) => ({
    name: "stock",
    openLineage,
    sources: {
      items: {
        file: "items.csv",
        columns: { price: { type: "decimal", from: "Unit Price" }, count: "integer" },
        contract: { required: ["sku"] },
      },
    },
    steps: {
      worth: {
        from: "items",
        select: { sku: "sku", worth: "price * count" },
        contract: { unique: ["sku"], minRows: 1 },
      },
    },
    outputs: [{ from: "worth", file: "worth.csv" }],
  });
  const items = (...skus) => csv("sku,Unit Price,count", ...skus.map((sku) => `${sku},1.50,2`));

  test("a file gets START and then COMPLETE or FAIL, with schemas, counts, column lineage and assertions", async () => {
    const project = makeProject({
      "items.csv": items("a", "b"),
      "onefold.yaml": pipeline({ file: "log/events.jsonl" }),
    });
    await project.run();
    await project.run();
    project.save({ "items.csv": items("a", "a") });
    await failure(project.run());
    const events = project.readLines("log/events.jsonl");
    expect(pluck(events, "eventType")).toEqual(["START", "COMPLETE", "START", "COMPLETE", "START", "FAIL"]);
    const ids = events.map(({ run }) => run.runId);
    expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 2, 4, 4]);

    const source = { namespace: "file", name: project.path("items.csv") };
    const [, complete, , reused, , failed] = events;
    expect(complete).toMatchObject({
      job: { namespace: "onefold", name: "stock" },
      inputs: [
        {
          ...source,
          facets: {
            schema: {
              fields: [{ name: "sku", type: "text" }, { name: "Unit Price", type: "decimal" }, { name: "count" }],
            },
          },
          inputFacets: {
            inputStatistics: { rowCount: 2 },
            dataQualityAssertions: { assertions: [{ assertion: "required", column: "sku", success: true }] },
          },
        },
      ],
      outputs: [
        {
          name: project.path("worth.csv"),
          facets: {
            columnLineage: {
              fields: { worth: { inputFields: ["Unit Price", "count"].map((field) => ({ ...source, field })) } },
            },
          },
          outputFacets: { outputStatistics: { rowCount: 2 } },
        },
      ],
    });
    expect([reused.inputs, reused.outputs]).toEqual([complete.inputs, complete.outputs]);
    expect(failed.run.facets.errorMessage.message).toBe(
      "The data failed a check.\nworth: unique on sku is broken by 2 rows",
    );
    expect(pluck(failed.outputs[0].facets.dataQualityAssertions.assertions, "success")).toEqual([false, true]);
    expect(failed.outputs[0].outputFacets).toEqual({});
    for (const event of events) runEvent.parse(event);
  });

  test("a server gets them in order at its usual path, with the key, after a retry", async () => {
    const server = await startReceiver((count) => (count === 1 ? 503 : 201));
    const project = makeProject({
      "items.csv": items("a"),
      "onefold.yaml": pipeline({ url: server.url, apiKey: "k-123456" }),
    });
    expect((await project.run()).summary.warnings).toEqual([]);
    expect(
      server.requests.map(({ path, headers, body }) => `${body.eventType} ${path} ${headers.authorization}`),
    ).toEqual(["START", "START", "COMPLETE"].map((type) => `${type} /api/v1/lineage Bearer k-123456`));
  });

  test("a file that cannot be written fails no run", async () => {
    const project = makeProject({
      "items.csv": items("a"),
      "onefold.yaml": pipeline({ file: "items.csv/events.jsonl" }),
    });
    expect(pluck((await project.run()).summary.warnings, "code")).toEqual(["undelivered", "undelivered"]);
  });
});

test("onefold runs lists the history, failures included, and shows one run in full", async () => {
  const project = copyProject();
  expect([(await project.cli(["runs"])).stdout, project.exists(".onefold")]).toEqual([
    expect.stringContaining("No runs yet"),
    false,
  ]);
  await project.run();
  await project.run();
  project.save({ "parts.csv": parts(1) });
  await failure(project.run());
  expect((await project.cli(["runs"])).stdout.split("\n").slice(1, 4)).toEqual([
    expect.stringMatching(/^ +3 +failed .* parts: the source has 1 row/),
    expect.stringMatching(/^ +2 +succeeded .* 10 +unchanged since run 1$/),
    expect.stringMatching(/^ +1 +succeeded .* 10$/),
  ]);
  expect((await project.cli(["runs", "3"])).stdout).toMatch(/parts +failed[\s\S]*error: .*--allow-shrink/);
  expect(JSON.parse((await project.cli(["runs", "--limit", "1", "--json"])).stdout)).toMatchObject([
    { run: 3, error: { code: "data" } },
  ]);
  expect((await project.cli(["runs", "9"])).status).toBe(2);
});
