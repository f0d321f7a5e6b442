export const SPACE = 32;

/** Spreads the bits of a 32-bit integer (the finaliser of MurmurHash3). */
export function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

export function combine(first: number, second: number): number {
  return mix((Math.imul(first, 0x9e3779b1) + second) | 0);
}

/** Hashes a value without its spaces, so `van der Berg` is `Vanderberg`. Zero is kept for the empty value. */
export function hashBytes(bytes: Uint8Array, start: number, end: number): number {
  if (start === end) return 0;
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte !== SPACE) hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return mix(hash) || 1;
}

export function hashText(text: string): number {
  const bytes = Buffer.from(text);
  return hashBytes(bytes, 0, bytes.length);
}

/** Whether two values are equal but for spaces. */
export function sameBytes(bytes: Uint8Array, a: number, aEnd: number, b: number, bEnd: number): boolean {
  while (a < aEnd && b < bEnd) {
    if (bytes[a] === bytes[b]) {
      a++;
      b++;
    } else if (bytes[a] === SPACE) a++;
    else if (bytes[b] === SPACE) b++;
    else return false;
  }
  return a === aEnd && b === bEnd;
}

export function isDigit(byte: number): boolean {
  return byte >= 48 && byte <= 57;
}

/** Where `byte` first occurs in the range, or `end`. */
export function find(bytes: Uint8Array, start: number, end: number, byte: number): number {
  let at = start;
  while (at < end && bytes[at] !== byte) at++;
  return at;
}

export function copyBytes(from: Uint8Array, start: number, end: number, to: Uint8Array, at: number): number {
  for (let i = start; i < end; i++) to[at++] = from[i];
  return at;
}

export function textOf(bytes: Uint8Array, start: number, end: number): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).toString();
}
