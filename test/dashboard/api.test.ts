import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { packageFile } from "../../src/core/package-file.js";
import { api } from "../../src/server/api.js";
import { csv, pluck } from "../support/project.js";
import { doubtfulPeople, HEADER, openDashboard, PIPELINE, peopleFiles } from "./support.js";

const NERISSA = { left: "crm:1", right: "shop:1" };

async function runFromDashboard({ post, get }) {
  expect(await post("runs")).toMatchObject({ status: 202, body: { running: true } });
  await expect.poll(async () => (await get("status")).body.running, { timeout: 60_000 }).toBe(false);
  return (await get("status")).body;
}

test("before any run it answers, and creates no state", async () => {
  const { get, project } = await openDashboard(peopleFiles(), { run: false });
  expect((await get("status")).body).toEqual({
    pipeline: "shopkeeper",
    latest: null,
    running: false,
    startFailure: null,
    steps: [],
    decisions: { total: 0, pending: 0 },
  });
  expect((await get("review")).status).toBe(404);
  expect(project.exists(".onefold")).toBe(false);
});

test("it serves runs, tables, entities, pairs, the model and look-up", async () => {
  const { get, post } = await openDashboard();
  expect((await get("runs")).body).toMatchObject([{ run: 1, status: "succeeded" }]);
  expect(pluck((await get("runs/1")).body.manifest.nodes, "name")).toEqual(["crm", "shop", "people"]);
  expect((await get("tables/crm?offset=1&limit=1")).body).toMatchObject({ total: 3, rows: [{ first: "Osric" }] });

  const [{ entityId }] = (await post("search", { text: "osrik" })).body.entities;
  expect(pluck((await get(`entities/${entityId}`)).body.records, "name")).toEqual(["crm:2", "shop:2"]);
  expect((await get("pair?left=crm:2&right=shop:2")).body.merged).toBe(true);
  expect((await get("model")).body).toMatchObject({ mergeAt: 0.9, reviewAt: 0.7 });
  const record = { first: "Osric", last: "Dunmow", email: ["odunmow@example.org"], phone: 2025550162 };
  expect((await post("lookup", { record })).body).toMatchObject({ status: "known", entityId });
});

test("a record's name may hold any character", async () => {
  const { get } = await openDashboard(peopleFiles({ crm: ["a/b?c#50%,Imre,Toth,,"] }));
  const { body } = await get(`entities/${encodeURIComponent("crm:a/b?c#50%")}`);
  expect(pluck(body.records, "key")).toEqual(["a/b?c#50%"]);
});

test("the queue is paged, and an answered pair leaves it", async () => {
  const { get, post } = await openDashboard(peopleFiles(doubtfulPeople(24)));
  const { body } = await get("review?offset=20&limit=20");
  expect([body.total, body.pairs.length]).toEqual([25, 5]);
  await post("decisions", { kind: "different", ...NERISSA, by: "north desk" });
  expect((await get("review?limit=0")).body).toMatchObject({ total: 24, answered: 1 });
});

test("of two stewards who answer one pair at once, the second is told of the first", async () => {
  const { get, post } = await openDashboard();
  const replies = await Promise.all([
    post("decisions", { kind: "same", ...NERISSA, by: "north desk" }),
    post("decisions", { kind: "different", ...NERISSA, by: "south desk" }),
  ]);
  const [stored, refused] = replies.toSorted((a, b) => a.status - b.status);
  expect([stored.status, refused.status]).toEqual([201, 409]);
  expect(refused.body.error).toMatchObject({ code: "conflict", agrees: false, chain: [{ by: stored.body.by }] });
  expect((await get("decisions")).body.total).toBe(1);
});

test("a run started here applies the decisions, and a second is refused meanwhile", async () => {
  const dashboard = await openDashboard();
  const { get, post } = dashboard;
  await post("decisions", { kind: "merge", left: "crm:3", right: "shop:4", by: "north desk" });
  await post("decisions", { kind: "split", record: "shop:2", by: "north desk" });
  await post("decisions", { kind: "pin", record: "shop:4", column: "last", by: "north desk", note: "by phone" });
  expect((await get("status")).body.decisions).toEqual({ total: 3, pending: 3 });

  const running = runFromDashboard(dashboard);
  await expect.poll(async () => (await get("status")).body.running, { timeout: 20_000 }).toBe(true);
  expect(await post("runs")).toMatchObject({ status: 409, body: { error: { code: "busy" } } });
  expect((await get("review")).status).toBe(200);
  expect(await running).toMatchObject({ latest: { run: 2, status: "succeeded" }, decisions: { pending: 0 } });

  expect((await get("pair?left=crm:2&right=shop:2")).body.merged).toBe(false);
  const { values } = (await get("entities/crm:3")).body;
  expect(values).toContainEqual(expect.objectContaining({ column: "last", value: "Wexcombe", rule: "pin" }));
  expect((await post("decisions/3/undo", { by: "south desk" })).body).toMatchObject({ undone: { by: "south desk" } });
});

test("a run that cannot start says why, as it leaves no entry in the history", async () => {
  const dashboard = await openDashboard();
  dashboard.project.save({ "onefold.yaml": { ...PIPELINE, sorces: {} } });
  expect(await runFromDashboard(dashboard)).toMatchObject({
    latest: { run: 1 },
    startFailure: expect.stringContaining("sorces"),
  });
  dashboard.project.save({ "onefold.yaml": PIPELINE });
  await dashboard.project.run();
  expect((await dashboard.get("status")).body.startFailure).toBeNull();
});

test("bad input gets a message that names it", async () => {
  const { get, post, send } = await openDashboard();
  const cases = [
    [get("review?limit=201"), 400, /limit/],
    [get("review?offset=-1"), 400, /offset/],
    [get("review?limt=1"), 400, /limt/],
    [get("runs/first"), 400, /whole number/],
    [get(`runs/${"9".repeat(30)}`), 400, /number/],
    [get("runs/9"), 404, /9/],
    [get("tables/..%2Fstore.db"), 404, /store\.db/],
    [get("tables/constructor"), 404, /constructor/],
    [get("entities/crm:99"), 404, /crm:99/],
    [get("model?step=nope"), 404, /nope/],
    [get("nothing"), 404, /\/api\/nothing/],
    [post("decisions", { kind: "same", ...NERISSA }), 400, /^by/],
    [post("decisions", { kind: "same", ...NERISSA, by: " " }), 400, /^by/],
    [post("decisions", { kind: "maybe", ...NERISSA, by: "north desk" }), 400, /^kind/],
    [post("decisions/4/undo", { by: "north desk" }), 404, /4/],
    [post("lookup", { record: { first: {} } }), 400, /record\.first/],
  ];
  for (const [reply, status, message] of cases) {
    expect(await reply).toMatchObject({ status, body: { error: { message: expect.stringMatching(message) } } });
  }
  expect((await send("search", { method: "POST", body: "{" })).status).toBe(400);
  expect((await get("decisions")).body.total).toBe(0);
});

test("downloads are safe in a spreadsheet, and leave no file behind even when abandoned", async () => {
  const row = (phone) => `9,=1+2,Marchbanks,mb@example.com,${phone}`;
  const { send, project } = await openDashboard(peopleFiles({ crm: [row(2025550111)], shop: [row(3125550222)] }));
  project.save({ "temporary/.keep": "" });
  vi.stubEnv("TMPDIR", project.path("temporary"));
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const path of ["tables/people/download", "review/download"]) {
    const response = await send(path);
    expect(response.headers.get("content-disposition")).toMatch(/^attachment; filename="\w+\.csv"$/);
    const content = await response.text();
    expect(content).toContain("'=1+2");
    expect(content).not.toMatch(/(^|,)"?=/m);
    expect((await send(path, { method: "HEAD" })).status).toBe(200);
    await send(path, { signal: AbortSignal.timeout(5) }).catch(() => {});
  }
  expect((await send("tables/nope/download")).status).toBe(404);
  const left = () => readdirSync(project.path("temporary")).filter((name) => name.startsWith("onefold-"));
  await expect.poll(left, { timeout: 20_000 }).toEqual([]);
});

test("a failed run leaves the last good one in service", async () => {
  const { get, project } = await openDashboard();
  project.save({ "crm.csv": csv(HEADER, "1,A,B,,", "1,C,D,,", "2,E,F,,") });
  await project.run().catch(() => {});
  expect((await get("status")).body).toMatchObject({ latest: { run: 2, status: "failed" }, steps: [{ run: 1 }] });
  expect((await get("review")).body).toMatchObject({ run: 1, total: 1 });
});

test("the manual lists every route, and no other", () => {
  const manual = readFileSync(packageFile("docs/http-api.md"), "utf8");
  const listed = [...manual.matchAll(/^\| `(\w+) \/api(\S+)`/gm)].map(([, method, path]) => `${method} ${path}`);
  const served = api({}, {}).routes.filter(({ method }) => method !== "ALL");
  const shape = (route) => route.replace(/\/(:\w+|[A-Z]+)\b/g, "/*");
  expect(listed.map(shape).sort()).toEqual(served.map(({ method, path }) => shape(`${method} ${path}`)).sort());
});
