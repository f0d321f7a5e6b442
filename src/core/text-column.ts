/**
 * A column of UTF-8 cells in one buffer, so that no cell becomes a JavaScript string.
 * Cell `i` is `bytes[offsets[i]..offsets[i + 1])`, and an empty cell is a missing value.
 */
export interface TextColumn {
  readonly bytes: Uint8Array;
  readonly offsets: Uint32Array;
}
