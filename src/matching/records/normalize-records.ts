import { isAscii } from "node:buffer";
import type { TextColumn } from "../../core/text-column.js";
import { sharedArray, toShared } from "../arrays.js";
import { combine, hashBytes, mix } from "../hash.js";
import { KINDS } from "../kinds.js";
import { itemRanges, splitAlternatives } from "../normalize/alternatives.js";
import { normalizeAnyScript } from "../normalize/ascii.js";
import { type Normalizer, normalizedLimit } from "../normalize/normalizer.js";
import { withUmlauts } from "../normalize/umlauts.js";
import { generation } from "../normalize/words.js";
import { defineTask, type Ranges, rangeOf } from "../task.js";
import type { Placeholder, RecordBatch } from "../types.js";
import { columnOf } from "./batch.js";
import { DERIVERS } from "./derive.js";
import type { Layout, Slot } from "./layout.js";
import type { Records } from "./records.js";
import { mayBeStock, StockPlaceholders } from "./stock-placeholders.js";

/** Offsets are 32-bit signed integers. */
const MAX_BYTES = 2 ** 31 - 1;
/** Records are normalised into a private buffer, which is moved to the shared one whenever it holds this much. */
const FLUSH_BYTES = 1 << 15;

export interface NormalizeInput {
  readonly batch: RecordBatch;
  readonly layout: Layout;
  readonly country: string | undefined;
  readonly records: Records;
  /** How much of `records.bytes` the threads have claimed. */
  readonly used: Int32Array;
  readonly ranges: Ranges;
}

/** The most bytes that the slots take, given a limit for each column. */
function slotBytes(layout: Layout, columnLimit: (column: string) => number): number {
  const limits: number[] = [];
  for (const slot of layout.slots)
    limits.push("from" in slot ? slot.from.reduce((sum, from) => sum + limits[from], 0) : columnLimit(slot.column));
  return limits.reduce((sum, limit) => sum + limit, 0);
}

/** Room for the batch's normalised records, and the input of the task that fills it. */
export function planNormalizing(
  batch: RecordBatch,
  layout: Layout,
  country: string | undefined,
  ranges: Ranges,
): NormalizeInput {
  const { count } = batch;
  const stride = 3 * layout.slots.length + 1;
  const room = slotBytes(
    layout,
    (column) => normalizedLimit(columnOf(batch, column).offsets[count]) + count * normalizedLimit(0),
  );
  const records = {
    count,
    stride,
    cells: sharedArray(Int32Array, count * stride),
    bytes: sharedArray(Uint8Array, Math.min(MAX_BYTES, room)),
    fingerprints: sharedArray(Int32Array, count),
    identities: toShared(batch.identities ?? new Uint32Array(count).map((_, record) => mix(record))),
    sources: batch.sources ? toShared(batch.sources) : sharedArray(Uint16Array, count),
  };
  return { batch, layout, country, records, used: sharedArray(Int32Array, 1), ranges };
}

type SlotWriter = (record: number, bounds: Int32Array, out: Uint8Array, at: number) => number;

function columnWriter(
  { bytes, offsets }: TextColumn,
  normalize: Normalizer,
  asItIs: boolean,
  item: number | undefined,
): SlotWriter {
  return (record, _bounds, out, at) => {
    let start = offsets[record];
    let end = offsets[record + 1];
    if (start === end) return at;
    if (item !== undefined) {
      if (item >= splitAlternatives(bytes, start, end)) return at;
      start = itemRanges[2 * item];
      end = itemRanges[2 * item + 1];
    }
    return asItIs ? normalize(bytes, start, end, out, at) : normalizeAnyScript(normalize, bytes, start, end, out, at);
  };
}

function slotWriter(slot: Slot, { batch, country }: NormalizeInput, start: number, end: number): SlotWriter {
  if ("from" in slot) {
    const derive = DERIVERS[slot.make];
    return (_record, bounds, out, at) => derive(slot.from, bounds, out, at);
  }
  const column = columnOf(batch, slot.column);
  if (slot.make === "generation") return columnWriter(column, generation, true, undefined);
  const kind = KINDS[slot.kind];
  const normalize = kind.normalizer({ country, dayFirst: slot.dayFirst });
  return columnWriter(
    column,
    slot.umlauts ? withUmlauts(normalize) : normalize,
    kind.keepsScript || isAscii(column.bytes.subarray(column.offsets[start], column.offsets[end])),
    slot.item,
  );
}

function longestCell({ offsets }: TextColumn, start: number, end: number): number {
  let longest = 0;
  for (let record = start; record < end; record++) longest = Math.max(longest, offsets[record + 1] - offsets[record]);
  return longest;
}

/** Moves the bytes of records `start` to `end` to the shared buffer, and points their cells at them. */
function flush({ records, used }: NormalizeInput, out: Uint8Array, length: number, start: number, end: number): void {
  const { cells, stride } = records;
  const base = Atomics.add(used, 0, length);
  if (base < 0 || base + length > MAX_BYTES) {
    throw new RangeError(
      "The fields to match hold more than 2 GB of text. Match on fewer fields, or use the Spark engine.",
    );
  }
  records.bytes.set(out.subarray(0, length), base);
  for (let row = start * stride; row < end * stride; row += stride) {
    for (let cell = row; cell < row + stride; cell += 3) cells[cell] += base;
  }
}

function normalizeRange(
  input: NormalizeInput,
  writers: readonly SlotWriter[],
  start: number,
  end: number,
): Placeholder[] {
  const stock = new StockPlaceholders(input.batch, input.layout);
  const { cells, stride, fingerprints } = input.records;
  const longestRecord = slotBytes(input.layout, (column) =>
    normalizedLimit(longestCell(columnOf(input.batch, column), start, end)),
  );
  const out = new Uint8Array(FLUSH_BYTES + longestRecord);
  const bounds = new Int32Array(writers.length + 1);
  let at = 0;
  let flushed = start;
  for (let record = start; record < end; record++) {
    let cell = record * stride;
    let fingerprint = 0;
    bounds[0] = at;
    for (let slot = 0; slot < writers.length; slot++) {
      let stop = writers[slot](record, bounds, out, at);
      let hash = hashBytes(out, at, stop);
      if (mayBeStock(hash) && stock.take(record, slot, hash)) {
        stop = at;
        hash = 0;
      }
      cells[cell] = at;
      cells[cell + 1] = hash;
      cell += 3;
      fingerprint = combine(fingerprint, hash);
      bounds[slot + 1] = stop;
      at = stop;
    }
    cells[cell] = at;
    fingerprints[record] = fingerprint;
    if (at < FLUSH_BYTES && record + 1 < end) continue;
    flush(input, out, at, flushed, record + 1);
    flushed = record + 1;
    at = 0;
  }
  return stock.found();
}

export const normalizeTask = defineTask("normalize", (input: NormalizeInput) => (part) => {
  const [start, end] = rangeOf(input.ranges, part);
  return normalizeRange(
    input,
    input.layout.slots.map((slot) => slotWriter(slot, input, start, end)),
    start,
    end,
  );
});
