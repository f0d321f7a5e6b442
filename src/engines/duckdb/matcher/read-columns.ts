import duckdb from "@duckdb/node-bindings";
import { OnefoldError } from "../../../core/errors.js";
import { inOrder } from "../../../core/sql.js";
import type { Table } from "../../../core/table.js";
import type { TextColumn } from "../../../core/text-column.js";
import { sharedArray } from "../../../matching/arrays.js";
import type { LocalEngine } from "../engine.js";

/** Gathers one column of a result, a chunk at a time. */
export interface ColumnReader {
  readonly sql: string;
  read(vector: duckdb.Vector, first: number, count: number): void;
}

/** A DuckDB string is 16 bytes: its length, then either its text or a 4-byte prefix and a pointer. */
const STRING_WORDS = 4;
const INLINE_BYTES = 12;
const POINTER_OFFSET = 8;
const MOST_COLUMN_BYTES = 2 ** 31 - 1 - INLINE_BYTES;

/** Reads a text expression. `name` is what a message calls it. */
export class TextReader implements ColumnReader {
  readonly #offsets: Uint32Array;
  #view: DataView = new DataView(new SharedArrayBuffer(0));

  constructor(
    readonly sql: string,
    readonly name: string,
    rows: number,
  ) {
    this.#offsets = sharedArray(Uint32Array, rows + 1);
  }

  get column(): TextColumn {
    return { bytes: new Uint8Array(this.#view.buffer, 0, this.#offsets.at(-1)), offsets: this.#offsets };
  }

  read(vector: duckdb.Vector, first: number, count: number): void {
    const offsets = this.#offsets.subarray(first, first + count + 1);
    const data = duckdb.vector_get_data(vector, count * STRING_WORDS * 4);
    const words = new Uint32Array(data.buffer, data.byteOffset, count * STRING_WORDS);
    const validity: Uint8Array | null = duckdb.vector_get_validity(vector, Math.ceil(count / 64) * 8);
    let end = offsets[0];
    let longest = 0;
    for (let row = 0; row < count; row++) {
      const length = validity === null || (validity[row >> 3] >> (row & 7)) & 1 ? words[row * STRING_WORDS] : 0;
      if (length > longest) longest = length;
      end += length;
      offsets[row + 1] = end;
    }
    if (end + INLINE_BYTES > this.#view.byteLength) this.#grow(offsets[0], end, first + count);

    // Every string's 12 inline bytes are copied. What lies past its end is overwritten by the strings that follow.
    const view = this.#view;
    for (let row = 0, word = 0; row < count; row++, word += STRING_WORDS) {
      const to = offsets[row];
      view.setUint32(to, words[word + 1], true);
      view.setUint32(to + 4, words[word + 2], true);
      view.setUint32(to + 8, words[word + 3], true);
    }
    if (longest > INLINE_BYTES) this.#readLongStrings(words, offsets);
  }

  /** Makes room for the whole column at the rate so far, and as much again: pages never written take no memory. */
  #grow(used: number, needed: number, rowsRead: number): void {
    if (needed > MOST_COLUMN_BYTES) {
      throw new OnefoldError(
        "data",
        `${this.name} holds over 2 GB of text, too much to compare. Leave it out of fields.`,
      );
    }
    const expected = Math.ceil((needed / rowsRead) * this.#offsets.length);
    const room = sharedArray(Uint8Array, Math.min(2 * expected, MOST_COLUMN_BYTES) + INLINE_BYTES);
    room.set(new Uint8Array(this.#view.buffer, 0, used));
    this.#view = new DataView(room.buffer);
  }

  /** Long strings mostly lie end to end in DuckDB's memory, so one call fetches each unbroken run of them. */
  #readLongStrings(words: Uint32Array, offsets: Uint32Array): void {
    const count = offsets.length - 1;
    const lengthAt = (row: number): number => offsets[row + 1] - offsets[row];
    const addressAt = (row: number): number =>
      words[row * STRING_WORDS + 2] + (words[row * STRING_WORDS + 3] & 0xffff) * 2 ** 32;
    for (let start = 0, stop = 1; start < count; start = stop++) {
      if (lengthAt(start) <= INLINE_BYTES) continue;
      const address = addressAt(start);
      let runBytes = lengthAt(start);
      for (; stop < count; stop++) {
        if (lengthAt(stop) <= INLINE_BYTES) continue;
        if (addressAt(stop) !== address + runBytes) break;
        runBytes += lengthAt(stop);
      }
      const pointer = words.byteOffset + start * STRING_WORDS * 4 + POINTER_OFFSET;
      const run = duckdb.get_data_from_pointer(words.buffer as ArrayBuffer, pointer, runBytes);
      this.#scatter(new DataView(run.buffer, run.byteOffset, runBytes), offsets.subarray(start, stop + 1));
    }
  }

  #scatter(run: DataView, offsets: Uint32Array): void {
    const view = this.#view;
    let from = 0;
    for (let row = 0; row + 1 < offsets.length; row++) {
      const to = offsets[row];
      const length = offsets[row + 1] - to;
      if (length <= INLINE_BYTES) continue;
      const lastWord = length - 4;
      for (let at = 0; at < lastWord; at += 4) view.setUint32(to + at, run.getUint32(from + at, true), true);
      view.setUint32(to + lastWord, run.getUint32(from + lastWord, true), true);
      from += length;
    }
  }
}

/** Reads an expression that is never null, and whose SQL type is that of the array's items. */
export function numberReader(sql: string, into: Uint16Array | Int32Array | BigInt64Array): ColumnReader {
  const bytes = new Uint8Array(into.buffer, into.byteOffset, into.byteLength);
  const width = into.BYTES_PER_ELEMENT;
  return {
    sql,
    read: (vector, first, count) => bytes.set(duckdb.vector_get_data(vector, count * width), first * width),
  };
}

/** Streams the table's rows, in order, through the readers. */
export function readColumns(local: LocalEngine, table: Table, readers: readonly ColumnReader[]): Promise<void> {
  return local.withConnection(async (connection) => {
    const list = readers.map(({ sql }, at) => `${sql} AS c${at}`).join(", ");
    const result = await connection.stream(inOrder(table, list));
    let first = 0;
    for (let fetched = await result.fetchChunk(); fetched?.rowCount; fetched = await result.fetchChunk()) {
      const { chunk, rowCount } = fetched;
      for (const [at, reader] of readers.entries())
        reader.read(duckdb.data_chunk_get_vector(chunk, at), first, rowCount);
      first += rowCount;
      // Frees the chunk's strings now, and not at the next garbage collection.
      fetched.reset();
    }
    // A stream that fails or is interrupted simply ends.
    if (first !== table.rows) throw new Error(`DuckDB gave ${first} of ${table.rows} records.`);
  });
}
