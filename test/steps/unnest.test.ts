import { expect, test } from "vitest";
import { csv, failure, makeProject, pluck } from "../support/project.js";

const ORDERS = csv(
  '{"id":7,"shop":"N","lines":[{"id":1,"price":0.1234567890123456789,"size":{"cm":4}},{"id":2,"price":3}]}',
  '{"id":8,"shop":"S","lines":[]}',
  '{"id":9,"shop":"S"}',
  '{"id":10,"shop":"E","lines":[{"id":1,"tags":["a","b"]}]}',
);

async function unnest(source, step, more = {}, files = { "orders.jsonl": ORDERS }) {
  const { rows, summary } = await makeProject(files).runObject({
    sources: { orders: source },
    steps: { items: step, ...more },
    outputs: ["items", "items.rejects", ...Object.keys(more)].map((from) => ({ from, rows: true, lineage: true })),
  });
  return { ...rows, figures: summary.tables.items };
}

const LINES = { from: "orders", column: "lines" };

test("items become flat, typed rows with every digit, beside their parent's columns and lineage", async () => {
  const { items, figures } = await unnest({ file: "orders.jsonl" }, { unnest: { ...LINES, keep: ["id"] } });
  expect(items.map(({ _source, _file, ...row }) => row)).toEqual([
    { id: 7, lines__id: 1, price: "0.1234567890123456789", size__cm: 4, tags: null, _row: 1, _index: 0 },
    { id: 7, lines__id: 2, price: "3.0000000000000000000", size__cm: null, tags: null, _row: 1, _index: 1 },
    { id: 10, lines__id: 1, price: null, size__cm: null, tags: ["a", "b"], _row: 4, _index: 0 },
  ]);
  expect(figures).toMatchObject({ rows: 3, emptyParents: 2 });
});

test("without keep every other column stays, and plain items take the array's name", async () => {
  const { tags } = await unnest(
    { file: "orders.jsonl" },
    { unnest: LINES },
    { tags: { unnest: { from: "items", column: "tags" } } },
  );
  expect(tags.map(({ shop, tags, _index }) => [shop, tags, _index])).toEqual([
    ["E", "a", 0],
    ["E", "b", 1],
  ]);
});

test("a text column is read as JSON, and a cell that is none is a reject", async () => {
  const text = csv("id,lines", '1,"[1, 2]"', '2,"[3, oops]"', "3,");
  const result = await unnest({ text }, { unnest: LINES, maxRejects: 1 });
  expect(pluck(result.items, "lines")).toEqual([1, 2]);
  expect(result["items.rejects"]).toMatchObject([{ _row: 2, raw: { lines: "[3, oops]" } }]);
  expect(result.figures).toMatchObject({ emptyParents: 1, rejected: 1 });
});

test("a parent that holds an object in place of the array is not passed over", async () => {
  const rows = [{ lines: [{ n: 1 }] }, { lines: { n: 2 } }];
  expect((await failure(unnest({ rows }, { unnest: LINES }))).message).toMatch(/row 2: lines is an object/);
});

test("with no items at all, declared columns still exist", async () => {
  const step = { unnest: LINES, columns: { id: "integer", price: "decimal" } };
  expect((await unnest({ rows: [{ id: 1, lines: [] }] }, step)).figures).toMatchObject({ rows: 0, emptyParents: 1 });
});

test("a column of another type is refused", async () => {
  const { message } = await failure(unnest({ file: "orders.jsonl" }, { unnest: { from: "orders", column: "id" } }));
  expect(message).toMatch(/id is integer/);
});
