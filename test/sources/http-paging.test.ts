import { describe, expect, test } from "vitest";
import { check } from "../../src/index.js";
import { withWatermark } from "../../src/sources/http/watermark.js";
import { fetchRows, serve } from "../support/api.js";
import { failure, pluck } from "../support/project.js";

const BIRDS = ["wren", "tern", "rook", "kite", "coot"].map((name, at) => ({ ring: at + 1, name }));
const from = (start) => (Number(start) < 0 ? [] : BIRDS.slice(Number(start), Number(start) + 2));
const after = (start) => (Number(start) + 2 < BIRDS.length ? Number(start) + 2 : null);
const numbered = (page) => from(2 * (page - 1));

describe("every page is read once", () => {
  test.each([
    [
      "page, to totalPages",
      { type: "page", param: "p", totalPages: "meta.pages" },
      ({ query }) => ({ json: { meta: { pages: 3 }, list: numbered(query.p) } }),
      3,
    ],
    [
      "page, to a count in a header",
      { type: "page", param: "p", totalPages: "header:X-Pages" },
      ({ query }) => ({ json: numbered(query.p), headers: { "x-pages": 3 } }),
      3,
    ],
    ["page, to an empty one", { type: "page", param: "p", first: 1 }, ({ query }) => ({ json: numbered(query.p) }), 4],
    [
      "page, from 0",
      { type: "page", param: "p", first: 0, total: "all" },
      ({ query }) => ({ json: { all: 5, list: from(2 * query.p) } }),
      3,
    ],
    [
      "offset, to total",
      { type: "offset", param: "skip", total: "all" },
      ({ query }) => ({ json: { all: "5", list: from(query.skip) } }),
      3,
    ],
    [
      "offset, to a 204",
      { type: "offset", param: "skip" },
      ({ query }) => ({ json: from(query.skip), status: query.skip < 5 ? 200 : 204 }),
      4,
    ],
    [
      "cursor",
      { type: "cursor", param: "at", cursor: "paging.at" },
      ({ query: { at = 0 } }) => ({ json: { list: from(at), paging: after(at) && { at: after(at) } } }),
      3,
    ],
    [
      "cursor, from the last record",
      { type: "cursor", param: "at", cursor: "list.-1.ring", hasMore: "more" },
      ({ query: { at = 0 } }) => ({ json: { list: from(at), more: after(at) !== null } }),
      3,
    ],
    [
      "cursor, until it stands still",
      { type: "cursor", param: "at", cursor: "at" },
      ({ query: { at = 0 } }) => ({ json: { list: from(at), at: Math.min(5, Number(at) + 2) } }),
      4,
    ],
    [
      "cursor, past an empty page",
      { type: "cursor", param: "at", cursor: "at" },
      ({ query: { at = -2 } }) => ({ json: { list: from(at), at: after(at) } }),
      4,
    ],
    [
      "cursor, in the body",
      { type: "cursor", param: "variables.at", in: "body", cursor: "at" },
      ({ body }) => {
        const at = body ? JSON.parse(body).variables.at : 0;
        return { json: { list: from(at), at: after(at) } };
      },
      3,
    ],
    [
      "next",
      { type: "next", next: "@odata.nextLink" },
      ({ query: { at = 0 } }) => ({
        json: { value: from(at), "@odata.nextLink": after(at) ? `birds?at=${after(at)}` : undefined },
      }),
      3,
    ],
    [
      "link",
      { type: "link" },
      ({ query: { at = 0 } }) => ({
        json: from(at),
        headers: { link: `</birds?a,b>; rel="first"${after(at) ? `, </birds?at=${after(at)}>; rel="next"` : ""}` },
      }),
      3,
    ],
  ])("by %s", async (_, paginate, answer, requests) => {
    const { url, calls } = await serve(answer);
    expect(await fetchRows({ url, paginate })).toEqual(BIRDS);
    expect(calls).toHaveLength(requests);
  });
});

test("a POST keeps its params and body on every page, and long numbers keep their digits", async () => {
  const text = ({ number }) =>
    `{"list":[{"n":${number}.10000000000000000001}],"at":${number === 1 ? "9007199254740993" : null}}`;
  const { url, calls } = await serve((call) => ({ text: text(call) }));
  const paginate = { type: "cursor", param: "at", in: "body", cursor: "at" };
  const rows = await fetchRows({ url: `${url}?v=2`, params: { q: "a b+c&d" }, body: { kind: "wader" }, paginate });
  expect(pluck(rows, "n")).toEqual(["1.10000000000000000001", "2.10000000000000000001"]);
  expect(calls[1]).toMatchObject({
    method: "POST",
    query: { v: "2", q: "a b+c&d" },
    body: '{"kind":"wader","at":9007199254740993}',
  });
});

test("JSON Lines and a named charset are read", async () => {
  const headers = { "content-type": "application/x-ndjson; charset=iso-8859-1" };
  const { url } = await serve(() => ({ text: Buffer.from('{"name":"grèbe"}\n{"name":"wren"}\n', "latin1"), headers }));
  expect(pluck(await fetchRows({ url }), "name")).toEqual(["grèbe", "wren"]);
});

describe("a part is never taken for the whole", () => {
  test.each([
    [{ has_more: true }],
    [{ last: false }],
    [{ nextPageToken: "x" }],
    [{ _links: { next: { href: "/2" } } }],
    [{ meta: { pagination: { total_pages: 2 } } }],
    [{ count: 9 }],
    [{}, { link: '</2>; rel="next"' }],
    [{}, { "x-total-count": 9 }],
  ])("without paginate: %j %j", async (around, headers) => {
    const { url } = await serve(() => ({ json: { list: BIRDS, ...around }, headers }));
    expect(await failure(fetchRows({ url }))).toMatchObject({
      code: "data",
      message: expect.stringContaining("Set paginate"),
    });
    expect(await fetchRows({ url, paginate: { type: "none" } })).toEqual(BIRDS);
  });

  test("a reply that is complete passes", async () => {
    const around = { total: 5, pages: 1, next: null, next_cursor: "x", has_more: false, fees: { total: 900 } };
    const { url } = await serve(() => ({ json: { list: BIRDS, ...around } }));
    expect(await fetchRows({ url })).toEqual(BIRDS);
  });

  test.each([
    [{ type: "cursor", param: "at", cursor: "nxt" }, /has next.*paginate\.cursor/],
    [{ type: "cursor", param: "at", cursor: "next", hasMore: "mor" }, /paginate\.hasMore/],
    [{ type: "next", next: "nxt" }, /paginate\.next/],
    [{ type: "link" }, /no Link header/],
    [{ type: "page", param: "p", totalPages: "pgs" }, /paginate\.totalPages/],
  ])("with a slip in %j", async (paginate, message) => {
    const { url } = await serve(() => ({ json: { list: BIRDS, next: "/2" } }));
    expect(await failure(fetchRows({ url, paginate }))).toMatchObject({
      code: "data",
      message: expect.stringMatching(message),
    });
  });

  test("with fewer records than the API's total, named or not", async () => {
    const { url } = await serve(({ query }) => ({ json: { total: 8, list: from(query.skip) } }));
    const paginate = { type: "offset", param: "skip" };
    for (const total of ["total", undefined]) {
      expect((await failure(fetchRows({ url, paginate: { ...paginate, total } }))).message).toMatch(
        /5 records, but its total is 8/,
      );
    }
    expect(await fetchRows({ url, paginate: { ...paginate, total: false } })).toEqual(BIRDS);
  });

  test("when pages count from 0", async () => {
    const paginate = { type: "page", param: "p" };
    const fromZero = await serve(({ query }) => ({ json: from(2 * query.p) }));
    expect((await failure(fetchRows({ url: fromZero.url, paginate }))).message).toMatch(
      /p=0 has records.*paginate\.first/,
    );
    for (const pageZero of [{ status: 500, json: {} }, { json: numbered(1) }, { json: [] }]) {
      const { url } = await serve(({ query }) => (query.p === "0" ? pageZero : { json: numbered(query.p) }));
      expect(await fetchRows({ url, paginate })).toEqual(BIRDS);
    }
  });
});

describe("pages without end fail", () => {
  test.each([
    [
      "a cursor that comes round",
      { type: "cursor", param: "at", cursor: "at" },
      ({ number }) => ({ list: [{ number }], at: `c${number % 2}` }),
      /at=c1, which was page 2/,
    ],
    [
      "a link to itself",
      { type: "next", next: "to" },
      ({ number }) => ({ list: [{ number }], to: "/birds" }),
      /same link/,
    ],
    [
      "a parameter that is ignored",
      { type: "page", param: "p" },
      ({ number }) => ({ list: BIRDS, took: number }),
      /Page 2 .* repeats the records of page 1/,
    ],
    [
      "empty pages",
      { type: "cursor", param: "at", cursor: "at" },
      ({ number }) => ({ list: [], at: number }),
      /1,000 empty pages/,
    ],
  ])("%s", async (_, paginate, json, message) => {
    const { url } = await serve((call) => ({ json: json(call) }));
    expect(await failure(fetchRows({ url, paginate }))).toMatchObject({
      code: "io",
      message: expect.stringMatching(message),
    });
  });
});

test("check reads only the first page", async () => {
  const { url, calls } = await serve(({ query }) => ({ json: { total: 5, list: from(query.skip) } }));
  await check({
    sources: { birds: { http: { url, paginate: { type: "offset", param: "skip" } }, columns: { ring: "integer" } } },
  });
  expect(calls).toHaveLength(1);
});

describe("{cursor}", () => {
  const spec = {
    url: "http://127.0.0.1/b?since={cursor}&v=2",
    params: { from: "{cursor}" },
    body: { from: "{cursor}", n: 1 },
  };

  test("is encoded for where it stands", () => {
    const since = '01:00+01:00 &"$&';
    const { url, params, body } = withWatermark(spec, since);
    expect([new URL(url).searchParams.get("since"), params.from, body.from]).toEqual([since, since, since]);
  });

  test("is left out on a first run, or else needs initial", () => {
    expect(withWatermark(spec, undefined)).toEqual({ url: "http://127.0.0.1/b?v=2", params: {}, body: { n: 1 } });
    expect(() => withWatermark({ ...spec, params: { q: "at > {cursor} AND kept" } }, undefined)).toThrow(/initial/);
  });
});
