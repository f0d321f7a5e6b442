import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { api } from "../../src/server/api.js";
import { knownHost } from "../../src/server/guards.js";
import { replyWithProblem } from "../../src/server/refusal.js";
import { CLI, failure, makeProject } from "../support/project.js";
import { openDashboard, peopleFiles } from "./support.js";

const idle = (options = {}) => openDashboard(peopleFiles(), { run: false, ...options });

/** `fetch` will not send a Host of our choosing. */
async function statusUnderName({ origin, token }, host, path) {
  const sent = request(`${origin}${path}`, { headers: { host, authorization: `Bearer ${token}` } }).end();
  const [response] = await once(sent, "response");
  return response.resume().statusCode;
}

test("every route of the API needs the token, and takes it only from the header", async () => {
  const { origin, token, get } = await idle();
  const routes = api({}, {}).routes.filter(({ method }) => method !== "ALL");
  expect(routes.length).toBeGreaterThan(15);
  for (const { method, path } of routes) {
    const address = `${origin}/api${path.replace(/:\w+/, "1")}`;
    expect((await fetch(address, { method })).status, `${method} ${path}`).toBe(401);
  }
  for (const headers of [
    { authorization: `Bearer ${token}x` },
    { authorization: "Bearer" },
    { cookie: `token=${token}` },
  ]) {
    expect((await fetch(`${origin}/api/runs?token=${token}`, { headers })).status).toBe(401);
  }
  expect(await get("runs")).toEqual({ status: 200, body: [] });
});

test("it answers to loopback names and to allowed ones, and to no other", async () => {
  const dashboard = await idle({ allowHosts: ["Data.Example"] });
  expect(dashboard.origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  for (const path of ["/", "/api/runs"]) {
    for (const host of ["localhost:9000", "[::1]", "data.example"])
      expect(await statusUnderName(dashboard, host, path), host).toBe(200);
    for (const host of ["other.example", "localhost.other.example", "127.0.0.1.other.example", "192.0.2.1"])
      expect(await statusUnderName(dashboard, host, path), host).toBe(403);
  }
});

test("on a shared address it answers to addresses too, but not to unknown names", async () => {
  const app = new Hono().onError(replyWithProblem).use(knownHost("0.0.0.0", []));
  app.get("/", (context) => context.text("in"));
  expect((await app.request("http://192.0.2.1:4680/")).status).toBe(200);
  expect((await app.request("http://other.example:4680/")).status).toBe(403);
});

test("a request from another site is refused, even with the token", async () => {
  const { origin, send, get } = await idle();
  for (const other of ["https://other.example", "http://127.0.0.1:1", "null"]) {
    const response = await send("runs", { method: "POST", headers: { origin: other } });
    expect(response.status).toBe(403);
    expect(response.headers.get("access-control-allow-origin")).toBeNull();
  }
  expect((await get("status")).body.running).toBe(false);
  expect((await send("runs", { headers: { origin } })).status).toBe(200);
});

test("pages, data and refusals all carry the policy, and data is never cached", async () => {
  const { origin, send } = await idle();
  for (const { headers } of [await fetch(`${origin}/review`), await send("runs"), await fetch(`${origin}/api/runs`)]) {
    expect(headers.get("content-security-policy")).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(headers.get("content-security-policy")).not.toMatch(/unsafe|\*|data:/);
    expect(headers.get("referrer-policy")).toBe("no-referrer");
    expect(headers.get("x-content-type-options")).toBe("nosniff");
    expect(headers.get("cache-control")).toBe("no-store");
  }
});

test("no address reaches a file outside the built pages", async () => {
  const { origin } = await idle();
  expect((await fetch(`${origin}/assets/..%2F..%2Fcli.js`)).status).toBe(404);
  expect(await (await fetch(`${origin}/..%2Fcli.js`)).text()).toMatch(/^<!doctype html>/);
});

test("a large body is refused, with or without a declared length", async () => {
  const { send } = await idle();
  const body = JSON.stringify({ text: "x".repeat(70_000) });
  expect((await send("search", { method: "POST", body })).status).toBe(413);
  expect((await send("search", { method: "POST", body: new Blob([body]).stream(), duplex: "half" })).status).toBe(413);
});

test("a weak token, an empty address and a taken port are refused with the remedy", async () => {
  expect((await failure(idle({ token: "secret" }))).message).toMatch(/at least 32/);
  expect((await failure(idle({ host: "" }))).message).toMatch(/--host is empty/);
  const port = Number(new URL((await idle()).origin).port);
  expect(await failure(idle({ port }))).toMatchObject({ code: "io", message: expect.stringMatching(/--port/) });
});

async function startCommand(env = {}) {
  const options = { cwd: makeProject(peopleFiles()).folder, env: { ...process.env, ...env } };
  const child = spawn(process.execPath, [CLI, "ui", "--port", "0"], options);
  onTestFinished(() => void child.kill());
  const logged = text(child.stderr);
  const link = new URL(String(await once(child.stdout, "data")));
  const statusWith = async (token) =>
    (await fetch(`${link.origin}/api/runs`, { headers: { authorization: `Bearer ${token}` } })).status;
  return { child, link, logged, statusWith };
}

test("the command prints a link that works, logs no token, and stops cleanly", async () => {
  const { child, link, logged, statusWith } = await startCommand();
  const token = link.hash.replace("#token=", "");
  expect(await statusWith(token)).toBe(200);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(await logged).not.toContain(token);
});

test("a token from the environment works, and is not printed", async () => {
  const token = "a-token-that-outlives-the-process";
  const { link, statusWith } = await startCommand({ ONEFOLD_TOKEN: token });
  expect(await statusWith(token)).toBe(200);
  expect(link.href).not.toContain(token);
});
