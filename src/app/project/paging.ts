import { OnefoldError } from "../../core/errors.js";
import { quoted } from "../../core/words.js";
import type { Paging } from "./project.js";

const PAGE_SIZE = 20;

/** Callers in plain JavaScript can pass anything, and these numbers become part of queries. */
export function requireCount(value: number, name: string): number {
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw new OnefoldError("usage", `${name} must be a whole number from 0, not ${quoted(value)}.`);
}

export function pageOf({ offset = 0, limit = PAGE_SIZE }: Paging): Required<Paging> {
  return { offset: requireCount(offset, "offset"), limit: requireCount(limit, "limit") };
}
