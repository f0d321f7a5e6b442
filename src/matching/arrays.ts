interface ArrayType<T> {
  new (buffer: SharedArrayBuffer): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** A zeroed array that other threads see without a copy. Pages that are never written take no memory. */
export function sharedArray<T>(type: ArrayType<T>, length: number): T {
  return new type(new SharedArrayBuffer(length * type.BYTES_PER_ELEMENT));
}

/** The array itself if other threads can already see it, or else a copy that they can. */
export function toShared<T extends Uint8Array | Uint16Array | Uint32Array>(array: T): T {
  if (array.buffer instanceof SharedArrayBuffer) return array;
  const copy = sharedArray(array.constructor as ArrayType<T>, array.length);
  copy.set(array);
  return copy;
}

export function concatenate<T extends Uint8Array | Uint32Array | Int32Array | Float32Array>(
  type: ArrayType<T>,
  parts: readonly ArrayLike<number>[],
): T {
  const whole = sharedArray(
    type,
    parts.reduce((sum, part) => sum + part.length, 0),
  );
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** A growing list of pairs of 32-bit integers, side by side in `items`. */
export class PairList {
  items = new Int32Array(256);
  /** Twice the number of pairs. */
  length = 0;

  push(first: number, second: number): void {
    if (this.length === this.items.length) this.grow();
    this.items[this.length++] = first;
    this.items[this.length++] = second;
  }

  toArray(): Int32Array {
    return concatenate(Int32Array, [this.items.subarray(0, this.length)]);
  }

  private grow(): void {
    const larger = new Int32Array(this.items.length * 4);
    larger.set(this.items);
    this.items = larger;
  }
}

/** The smallest power of two that leaves a hash table of `entries` at most half full. */
export function tableSize(entries: number): number {
  return 2 ** Math.ceil(Math.log2(2 * entries + 2));
}
