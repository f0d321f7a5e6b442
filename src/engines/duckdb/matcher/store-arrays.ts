import { DuckDBDataChunk } from "@duckdb/node-api";
import duckdb from "@duckdb/node-bindings";
import type { LocalEngine } from "../engine.js";

export type NumberArray = Uint8Array | Uint16Array | Uint32Array | Float32Array | BigInt64Array;

const SQL_TYPES: Record<NumberArray[typeof Symbol.toStringTag], string> = {
  Uint8Array: "UTINYINT",
  Uint16Array: "USMALLINT",
  Uint32Array: "INTEGER",
  Float32Array: "FLOAT",
  BigInt64Array: "BIGINT",
};

/** Makes a table whose columns are these arrays, all of one length, and returns its name. */
export function storeArrays(local: LocalEngine, columns: Readonly<Record<string, NumberArray>>): Promise<string> {
  const table = local.newTableName();
  const definitions = Object.entries(columns).map(([name, array]) => `${name} ${SQL_TYPES[array[Symbol.toStringTag]]}`);
  // The bindings copy only from memory that is not shared.
  const arrays = Object.values(columns).map((array) => (array.buffer instanceof ArrayBuffer ? array : array.slice()));
  return local.withConnection(async (connection) => {
    await connection.run(`CREATE TABLE ${table} (${definitions.join(", ")})`);
    const appender = await connection.createAppender(table);
    const chunk = DuckDBDataChunk.create(arrays.map((_, at) => appender.columnType(at)));
    const vectors = arrays.map((_, at) => duckdb.data_chunk_get_vector(chunk.chunk, at));
    const rows = arrays[0].length;
    for (let first = 0; first < rows; first += chunk.rowCount) {
      chunk.rowCount = Math.min(duckdb.vector_size(), rows - first);
      const count = chunk.rowCount;
      for (const [at, { buffer, byteOffset, BYTES_PER_ELEMENT: width }] of arrays.entries()) {
        duckdb.copy_data_to_vector(vectors[at], 0, buffer as ArrayBuffer, byteOffset + first * width, count * width);
      }
      appender.appendDataChunk(chunk);
    }
    appender.closeSync();
    return table;
  });
}
