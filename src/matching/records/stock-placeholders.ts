import type { FieldKind } from "../../core/field-kinds.js";
import { find, hashBytes, hashText } from "../hash.js";
import type { Placeholder, RecordBatch } from "../types.js";
import { cellText, columnOf } from "./batch.js";
import type { Layout } from "./layout.js";

function hashes(values: readonly string[]): Set<number> {
  return new Set(values.map(hashText));
}

function runsOf(digits: string): string[] {
  return [...digits].flatMap((digit) => [5, 6, 7, 8, 9, 10, 11, 12].map((length) => digit.repeat(length)));
}

/** What people type where they have no value. Spaces and punctuation do not count. */
const ANYWHERE = hashes([
  ..."null unknown undefined missing tbd notavailable notapplicable notprovided notknown noname noemail xxx xxxx".split(
    " ",
  ),
  ...runsOf("0"),
]);
/** These are also real names, regions and categories, where only `N/A` with its slash is taken for a placeholder. */
const AMBIGUOUS = hashes(["na", "nan", "nil", "none"]);
const AMBIGUOUS_IN: readonly FieldKind[] = ["givenName", "familyName", "region", "category"];
const PHONES = hashes(["123456789", "1234567890", ...runsOf("123456789")]);

const FILTER = new Uint8Array(1 << 14);
for (const hash of [...ANYWHERE, ...AMBIGUOUS, ...PHONES]) FILTER[hash & (FILTER.length - 1)] = 1;

/** A quick test that all but one value in a hundred fail. */
export function mayBeStock(hash: number): boolean {
  return FILTER[hash & ((1 << 14) - 1)] === 1;
}

/** Recognises and counts the values that are placeholders in any data, such as `N/A` and `0000000000`. */
export class StockPlaceholders {
  private readonly counts = new Map<number, { column: string; value: string; count: number }>();

  constructor(
    private readonly batch: RecordBatch,
    private readonly layout: Layout,
  ) {}

  take(record: number, slotIndex: number, hash: number): boolean {
    const slot = this.layout.slots[slotIndex];
    if (slot.make !== "column") return false;
    const column = columnOf(this.batch, slot.column);
    const [start, end] = [column.offsets[record], column.offsets[record + 1]];
    const isPlain =
      AMBIGUOUS.has(hash) && (!AMBIGUOUS_IN.includes(slot.kind) || find(column.bytes, start, end, 47) < end);
    if (!isPlain && !ANYWHERE.has(hash) && !(slot.kind === "phone" && PHONES.has(hash))) return false;
    const key = (hashBytes(column.bytes, start, end) ^ slotIndex) >> 1;
    const entry = this.counts.get(key) ?? { column: slot.column, value: cellText(column, record), count: 0 };
    entry.count++;
    this.counts.set(key, entry);
    return true;
  }

  found(): Placeholder[] {
    return [...this.counts.values()];
  }
}
