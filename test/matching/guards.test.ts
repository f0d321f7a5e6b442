import { expect, test } from "vitest";
import { MATCHED_BY } from "../../src/matching/index.js";
import { generatedPeople, PEOPLE, resolveRows, settingsOf, table } from "./support.js";

const KINDS = { given: "givenName", family: "familyName", born: "date", email: "email", phone: "phone" };
const BYSTANDERS = [
  "y|Nils|Ekdahl|1958-01-30|nils@example.net|6175550166|",
  "z|Rosa|Quintero|1993-09-12|rq@example.com|6175550177|",
];
const PIA = "Pia|Lund|1979-03-24|pia@example.org|4155550134";

const run = (lines, more = {}, options = {}) =>
  resolveRows(
    table("id|given|family|born|email|phone|passport|source", ...lines, ...BYSTANDERS),
    settingsOf(KINDS, more),
    options,
  );

test("misspelt and swapped names join a handful of rows, in any order", async () => {
  const lines = [`a|${PIA}`, "b|Pya|Lund|1979-03-24|pia@example.org|", "c|Lund|Pia|1979-03-24||4155550134"];
  expect((await run(lines)).groups).toEqual(["a b c"]);
  expect((await run(lines.toReversed())).groups).toEqual(["a b c"]);
});

test("a couple who share an email and a phone stay apart, and reach review with the reason", async () => {
  const { groups, queue } = await run([`a|${PIA}`, "b|Oskar|Lund|1976-10-02|pia@example.org|4155550134"]);
  expect(groups).toEqual([]);
  expect(queue).toEqual(["a b: they may be two people of one household"]);
});

test("a record with no given name or birth date does not bridge a household", async () => {
  const { groups } = await run([
    `a|${PIA}`,
    "b||Lund||pia@example.org|4155550134",
    "c|Oskar|Lund|1976-10-02|pia@example.org|4155550134",
  ]);
  expect(groups.filter((group) => group.includes("a") && group.includes("c"))).toEqual([]);
});

test("Jr and Sr are two people", async () => {
  const { groups, queue } = await run([
    "a|Hugo|Lund Sr.||hl@example.org|4155550134",
    "b|Hugo|Lund, Jr||hl@example.org|4155550134",
  ]);
  expect(groups).toEqual([]);
  expect(queue).toEqual(["a b: the names are of two generations"]);
});

test("a shared given name and shared blanks merge nobody", async () => {
  expect((await run(["a|Pia", "b|Pia", "c", "d"])).groups).toEqual([]);
});

test("a value that strangers share is reported, and is no exact key", async () => {
  const rows = generatedPeople(400, 3, 0).map((row, at) => ({ ...row, email: at % 2 ? "Reception@example.com" : "" }));
  const { groups, placeholders, codes } = await resolveRows(rows, { ...PEOPLE, exact: [["email"]] });
  expect(placeholders).toContainEqual({ column: "email", value: "Reception@example.com", count: 200 });
  expect(codes.email[1]).toBe(-1);
  expect(groups).toEqual([]);
});

test("a value that one busy customer repeats is no placeholder", async () => {
  const { groups, placeholders } = await run(Array.from({ length: 40 }, (_, at) => `p${at}|${PIA}`));
  expect(placeholders).toEqual([]);
  expect(groups.map((group) => group.split(" ").length)).toEqual([40]);
});

test("an exact key merges whatever the fields say, and need not be a field", async () => {
  const { groups, matchedBy, score } = await run([`a|${PIA}|P-77`, "b|Kim|Sato||||p77", "c|Lee|Amari||||"], {
    exact: [["passport"]],
  });
  expect(groups).toEqual(["a b"]);
  expect([MATCHED_BY[matchedBy[0]], score[0], MATCHED_BY[matchedBy[2]], score[2]]).toEqual([
    "exact",
    1,
    "",
    Number.NaN,
  ]);
});

test("an exact key of several columns needs them all, and takes any alternative", async () => {
  const rows = table(
    "id|shop|home|work",
    "a|1|x@example.org|",
    'b|1||["q@example.org","X@example.org"]',
    "c|2|x@example.org|",
    "d||x@example.org|",
  );
  const settings = settingsOf({ home: "email", work: "email" }, { exact: [["shop", "home"]], mergeAt: 1, reviewAt: 1 });
  expect((await resolveRows(rows, settings)).groups).toEqual(["a b"]);
});

test("mustAgree binds whole clusters", async () => {
  const { groups, queue } = await run([`a|${PIA}|P-1`, `b|${PIA}|`, `c|${PIA}|P-2`], { mustAgree: ["passport"] });
  expect([["a b"], ["b c"]]).toContainEqual(groups);
  expect(queue).toEqual([expect.stringContaining("passport must agree")]);
});

test("two equal candidates in a distinct source both go to review", async () => {
  const { groups, queue } = await run([`a|${PIA}||0`, `b|${PIA}||1`, `c|${PIA}||1`], { distinct: [1] });
  expect(groups).toEqual([]);
  expect(queue.sort()).toEqual([
    "a b: another record is as likely a match",
    "a c: another record is as likely a match",
  ]);
});

test("distinct holds against an exact key", async () => {
  const { groups, queue } = await run([`a|${PIA}|P-1|0`, `b|${PIA}|P-1|1`, `c|${PIA}|P-1|1`], {
    distinct: [1],
    exact: [["passport"]],
  });
  expect([["a b"], ["a c"]]).toContainEqual(groups);
  expect(queue).toEqual([expect.stringContaining("a distinct source")]);
});

test("'different' outranks an exact key, holds across a third record and leaves the queue", async () => {
  const decisions = [{ left: 0, right: 1, same: false }];
  const { cluster, queue } = await run(
    [`a|${PIA}|P-1`, `b|${PIA}|P-1`, `c|${PIA}|P-1`],
    { exact: [["passport"]] },
    { decisions },
  );
  expect(cluster[0]).not.toBe(cluster[1]);
  expect(queue).toEqual([]);
});

test("'same' outranks the score and mustAgree", async () => {
  const decisions = [{ left: 0, right: 1, same: true }];
  const { groups, matchedBy } = await run(
    [`a|${PIA}|P-1`, "b|Kim|Sato||||P-2"],
    { mustAgree: ["passport"] },
    { decisions },
  );
  expect(groups).toEqual(["a b"]);
  expect(MATCHED_BY[matchedBy[1]]).toBe("decision");
});

test("similarity scoring merges and queues by the mean similarity", async () => {
  const rows = table("id|name", "a|Johanna Berg", "b|Berg, Johana", "c|Tomas Rivera", "d|Tomas Ruskin", "e|Wen Li");
  const { groups, queue } = await resolveRows(rows, settingsOf({ name: "personName" }, { scoring: "similarity" }));
  expect(groups).toEqual(["a b"]);
  expect(queue).toEqual(["c d: the score is too low to merge"]);
});

test.each([0, 1])("%i records are as many clusters", async (count) => {
  const { cluster, links } = await resolveRows(generatedPeople(count), PEOPLE);
  expect([cluster.length, links.left.length]).toEqual([count, 0]);
});

test("exact keys work with no fields at all", async () => {
  const rows = table("id|code", "a|7", "b|7", "c|8");
  expect((await resolveRows(rows, settingsOf({}, { exact: [["code"]] }))).groups).toEqual(["a b"]);
});

test("with both thresholds at 1, similarity scoring merges only what is equal", async () => {
  const rows = table("id|name", "a|Johanna Berg", "b|JOHANNA BERG", "c|Johana Berg");
  const settings = settingsOf({ name: "personName" }, { scoring: "similarity", mergeAt: 1, reviewAt: 1 });
  expect((await resolveRows(rows, settings)).groups).toEqual(["a b"]);
});
