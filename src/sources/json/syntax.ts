import type { Limit } from "../../core/limits.js";

export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const RETURN = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const PLUS = 0x2b;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const POINT = 0x2e;
export const ZERO = 0x30;
export const NINE = 0x39;
export const COLON = 0x3a;
export const OPEN_ARRAY = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;

export function isExponentMark(byte: number): boolean {
  return byte === 0x65 || byte === 0x45;
}

/** Thrown where the bytes stop being JSON. It is no `Error`, as a stack trace for each bad line would be slow. */
export class Malformed {
  constructor(
    readonly at: number,
    readonly expected: string,
  ) {}
}

/** Thrown for a record that is past a limit. The reader knows where it is, and words the refusal. */
export class Excess {
  constructor(readonly limit: Limit) {}
}
