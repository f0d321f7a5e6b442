import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { retryAfterMs } from "../../src/sources/http/retry.js";
import { fetchRows, serve } from "../support/api.js";
import { failure, makeProject, pluck } from "../support/project.js";

const WREN = [{ name: "wren" }];
const KEY = "invented/key+0042";
const base64 = (text) => Buffer.from(text).toString("base64");

describe("a setback is tried again", () => {
  test.each([
    ["status 503", () => ({ status: 503, text: "busy" })],
    ["a dropped connection", (response) => void response.destroy()],
    ["a body cut off", (response) => void response.write('[{"name":"tern"},', () => response.destroy())],
    ["JSON that stops early in a whole body", () => ({ text: '[{"name":"tern"},{"na' })],
    ["a hang", () => {}],
  ])("%s", async (_, setback) => {
    const { url, calls } = await serve(({ number }, response) => (number === 1 ? setback(response) : { json: WREN }));
    expect(await fetchRows({ url, timeout: 1 })).toEqual(WREN);
    expect(calls.length).toBeGreaterThan(1);
  });

  test("no sooner than Retry-After, which may be a date", async () => {
    const { url, calls } = await serve(({ number }) =>
      number === 1 ? { status: 429, headers: { "retry-after": 1 } } : { json: WREN },
    );
    await fetchRows({ url });
    expect(calls[1].at - calls[0].at).toBeGreaterThan(990);
    const dated = { date: "Sun, 01 Mar 2026 10:00:00 GMT", "retry-after": "Sun, 01 Mar 2026 10:00:07 GMT" };
    expect(retryAfterMs(new Headers(dated))).toBe(7000);
  });
});

describe("a failure names its cause", () => {
  const trickle = (response) => {
    const timer = setInterval(() => response.write(" "), 20);
    response.on("close", () => clearInterval(timer));
  };
  test.each([
    ["an API that hangs", { timeout: 0.1, retries: 1 }, () => {}, "io", /timed out.*0\.1 s.*2 tries/],
    ["a body that never ends", { timeout: 0.2, retries: 0 }, trickle, "io", /timed out/],
    ["a lasting 500", { retries: 1 }, () => ({ status: 500, text: "disk" }), "io", /status 500: "disk".*2 tries/],
    [
      "a 404",
      {},
      () => ({ status: 404, text: "no such list" }),
      "io",
      /birds answered with status 404: "no such list"\.$/,
    ],
    ["a wait of hours", {}, () => ({ status: 429, headers: { "retry-after": 7200 } }), "io", /120 minutes/],
    [
      "an error in a 200",
      {},
      () => ({ json: { data: { list: WREN }, errors: [{ message: "quota" }] } }),
      "io",
      /quota/,
    ],
    ["a sign-in page", {}, () => ({ text: "<html>Sign in" }), "data", /not JSON.*Sign in/],
    [
      "redirects without end",
      {},
      () => ({ status: 302, headers: { location: "/again" } }),
      "io",
      /redirects more than 10/,
    ],
    [
      "a wrong records path",
      { records: "birds" },
      () => ({ json: { list: WREN } }),
      "data",
      /no records at birds.*list/,
    ],
    [
      "a page that is no list",
      { paginate: { type: "link" } },
      () => ({ json: { note: "later" } }),
      "data",
      /no array of records.*later/,
    ],
    [
      "a secret with its slashes escaped",
      { auth: { bearer: KEY } },
      () => ({ status: 400, text: KEY.replace("/", "\\/") }),
      "io",
      /400: "\*\*\*"/,
    ],
    ["deep nesting", {}, () => ({ text: "[".repeat(100_000) }), "data", /JSON nesting/],
    [
      "a page announced as too large",
      {},
      () => ({ text: "[", headers: { "content-length": 2 ** 30 } }),
      "data",
      /256 MiB/,
    ],
    [
      "a page that unpacks too large",
      {},
      () => ({
        text: Buffer.concat(Array(300).fill(gzipSync(Buffer.alloc(2 ** 20, " ")))),
        headers: { "content-encoding": "gzip" },
      }),
      "data",
      /256 MiB/,
    ],
    ["a line break in a header", { headers: { "x-note": "a\nb" } }, () => ({ json: WREN }), "usage", /header x-note/],
    ["a body on a GET", { method: "GET", body: {} }, () => ({ json: WREN }), "usage", /POST/],
    ["an address without a scheme", { url: "birds" }, () => ({ json: WREN }), "usage", /http:\/\//],
  ])("%s", async (_, settings, answer, code, message) => {
    const { url } = await serve((_call, response) => answer(response));
    expect(await failure(fetchRows({ url, ...settings }))).toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  test("a server that is down", async () => {
    const { url, close } = await serve(() => {});
    close();
    expect((await failure(fetchRows({ url, retries: 0 }))).message).toMatch(/cannot be reached.*ECONNREFUSED/);
  });

  test.each([
    ["a request", undefined],
    ["a wait", { status: 429, headers: { "retry-after": 600 } }],
  ])("cancelling ends %s", async (_, reply) => {
    const controller = new AbortController();
    const { url } = await serve(() => {
      setTimeout(() => controller.abort(), 50);
      return reply;
    });
    expect((await failure(fetchRows({ url, timeout: 600 }, { signal: controller.signal }))).code).toBe("cancelled");
  });
});

describe("credentials", () => {
  const KINDS = [
    ["bearer", { auth: { bearer: KEY } }, { headers: { authorization: `Bearer ${KEY}` } }],
    [
      "basic",
      { auth: { basic: { username: "zoë", password: KEY } } },
      { headers: { authorization: `Basic ${base64(`zoë:${KEY}`)}` } },
    ],
    ["apiKey in a header", { auth: { apiKey: { name: "X-Pass", value: KEY } } }, { headers: { "x-pass": KEY } }],
    ["apiKey in the query", { auth: { apiKey: { name: "pass", value: KEY, in: "query" } } }, { query: { pass: KEY } }],
    ["a header of one's own", { headers: { "X-Token": KEY } }, { headers: { "x-token": KEY } }],
    ["a param of one's own", { params: { token: KEY } }, { query: { token: KEY } }],
  ];
  const SPELLINGS = new RegExp(`invented|${base64(`zoë:${KEY}`).slice(0, 12)}`);

  test.each(KINDS)("%s goes to its own origin and no other", async (_, settings, sent) => {
    const other = await serve(({ number }) => ({ json: { list: [{ number }], to: null } }));
    const home = await serve(({ url }) => {
      if (url.pathname === "/moved") return { status: 302, headers: { location: `/birds${url.search}` } };
      if (url.pathname === "/away") return { status: 307, headers: { location: other.url + url.search } };
      return { json: { list: WREN, to: other.url + url.search } };
    });
    for (const path of ["/moved", "/away"])
      await fetchRows({ url: home.origin + path, ...settings, paginate: { type: "next", next: "to" } });
    expect(home.calls).toMatchObject([sent, sent, sent]);
    expect(other.calls).toHaveLength(2);
    expect(JSON.stringify(other.calls)).not.toMatch(SPELLINGS);
  });

  test.each(KINDS)("%s shows nowhere when the server echoes it", async (_, settings) => {
    const { url } = await serve(({ url, headers: { authorization, ...others } }) => ({
      status: 400,
      json: [url.search, authorization, others["x-pass"], others["x-token"], "x".repeat(230), KEY, KEY, KEY, KEY],
    }));
    const project = makeProject({ "onefold.yaml": { sources: { birds: { http: { url, ...settings } } } } });
    const { message, summary } = await failure(project.run());
    const files = readdirSync(project.path(".onefold"), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const stored = files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1"));
    expect(message).toContain("400");
    expect([message, JSON.stringify(summary), ...stored].join()).not.toMatch(SPELLINGS);
  });

  test("a user and password in the URL are basic credentials", async () => {
    const { url, calls } = await serve(() => ({ json: WREN }));
    await fetchRows({ url: url.replace("//", `//me:${encodeURIComponent(KEY)}@`) });
    expect(calls[0].headers.authorization).toBe(`Basic ${base64(`me:${KEY}`)}`);
  });

  test("a body is not carried to another origin", async () => {
    const other = await serve(() => ({ json: WREN }));
    const { url } = await serve(() => ({ status: 307, headers: { location: other.url } }));
    expect((await failure(fetchRows({ url, body: { token: KEY } }))).message).toContain(other.origin);
    expect(other.calls).toEqual([]);
  });
});

describe("OAuth 2", () => {
  const client = { clientId: "ringer", clientSecret: KEY };
  const paginate = { type: "page", param: "p", totalPages: "pages" };
  const page = ({ query }) => ({ json: { pages: 3, list: [query] } });
  const issue = (more) => serve(({ number }) => ({ json: { access_token: `issued-${number}`, ...more?.(number) } }));
  const tokensOf = ({ calls }) => calls.map(({ headers }) => headers.authorization.at(-1)).join("");
  const forms = ({ calls }) => calls.map(({ body }) => Object.fromEntries(new URLSearchParams(body)));

  test("one token serves every page, until it is refused", async () => {
    const tokens = await issue();
    const api = await serve((call) => (call.number === 3 ? { status: 401 } : page(call)));
    const auth = { oauth2: { tokenUrl: tokens.url, ...client, scope: "read", params: { audience: "birds" } } };
    expect(pluck(await fetchRows({ url: api.url, auth, paginate, headers: { "x-own": "1" } }), "p")).toEqual([
      "1",
      "2",
      "3",
    ]);
    expect(tokensOf(api)).toBe("1112");
    expect(forms(tokens)[0]).toEqual({ grant_type: "client_credentials", scope: "read", audience: "birds" });
    expect(tokens.calls[0].headers.authorization).toBe(`Basic ${base64(`ringer:${encodeURIComponent(KEY)}`)}`);
    expect(tokens.calls[0].headers).not.toHaveProperty("x-own");
  });

  test("an expired token is refreshed, with the newest refresh token", async () => {
    const tokens = await issue((number) => ({ expires_in: 0.01, refresh_token: `renew-${number}` }));
    const api = await serve((call) => sleep(20, page(call)));
    await fetchRows({
      url: api.url,
      auth: { oauth2: { tokenUrl: tokens.url, ...client, refreshToken: "renew-0" } },
      paginate,
    });
    expect(tokensOf(api)).toBe("123");
    expect(pluck(forms(tokens), "refresh_token")).toEqual(["renew-0", "renew-1", "renew-2"]);
  });

  test("a server that wants the secret in the form gets it there", async () => {
    const tokens = await serve(({ body }) =>
      body.includes("client_secret") ? { json: { access_token: "issued" } } : { status: 401 },
    );
    const { url } = await serve(() => ({ json: WREN }));
    expect(await fetchRows({ url, auth: { oauth2: { tokenUrl: tokens.url, ...client } } })).toEqual(WREN);
    expect(forms(tokens)[1]).toMatchObject({ client_id: "ringer", client_secret: KEY });
  });

  test("a token that is always refused fails the run, and stays out of the message", async () => {
    const tokens = await issue();
    const { url, calls } = await serve(({ headers }) => ({ status: 401, text: `bad ${headers.authorization}` }));
    const { message } = await failure(fetchRows({ url, auth: { oauth2: { tokenUrl: tokens.url, ...client } } }));
    expect(message).toMatch(/401: "bad Bearer \*\*\*"\. Check auth/);
    expect(calls).toHaveLength(2);
  });
});
