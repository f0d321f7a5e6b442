import type { TextColumn } from "../../core/text-column.js";
import { toShared } from "../arrays.js";
import { textOf } from "../hash.js";
import type { MatchSettings, RawRecord, RecordBatch } from "../types.js";

/** The columns that a batch must bring. */
export function usedColumns(settings: MatchSettings): string[] {
  return [
    ...new Set([...settings.fields.map((field) => field.column), ...settings.exact.flat(), ...settings.mustAgree]),
  ];
}

export function batchOf(records: readonly RawRecord[], columns: readonly string[]): RecordBatch {
  const textColumn = (column: string): TextColumn => {
    const cells = records.map((record) => (Object.hasOwn(record, column) && record[column]) || "");
    const offsets = new Uint32Array(cells.length + 1);
    for (const [i, cell] of cells.entries()) offsets[i + 1] = offsets[i] + Buffer.byteLength(cell);
    const bytes = Buffer.alloc(offsets[cells.length]);
    for (const [i, cell] of cells.entries()) bytes.write(cell, offsets[i]);
    return { bytes: new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length), offsets };
  };
  return { count: records.length, columns: Object.fromEntries(columns.map((column) => [column, textColumn(column)])) };
}

export function columnOf(batch: RecordBatch, column: string): TextColumn {
  if (Object.hasOwn(batch.columns, column)) return batch.columns[column];
  return { bytes: new Uint8Array(0), offsets: new Uint32Array(batch.count + 1) };
}

export function cellText({ bytes, offsets }: TextColumn, record: number): string {
  return textOf(bytes, offsets[record], offsets[record + 1]);
}

export function recordAt(batch: RecordBatch, record: number): RawRecord {
  return Object.fromEntries(
    Object.entries(batch.columns).map(([name, column]) => [name, cellText(column, record) || null]),
  );
}

/** The same batch, visible to other threads. */
export function shareBatch(batch: RecordBatch): RecordBatch {
  const columns = Object.entries(batch.columns).map(([name, { bytes, offsets }]) => [
    name,
    { bytes: toShared(bytes), offsets: toShared(offsets) },
  ]);
  return { ...batch, columns: Object.fromEntries(columns) };
}
