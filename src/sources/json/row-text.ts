import { LIMITS } from "../../core/limits.js";
import { Excess } from "./syntax.js";

/** Thrown for a value that no column can hold. */
export class Unfit {
  constructor(readonly reason: string) {}
}

const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;

function stringText(text: string): string {
  return NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

/** Writes JavaScript objects as JSON, keeping what `JSON.stringify` would refuse, or turn into null or `{}`. */
export class RowText {
  /** The flattened names under which a `Date` has been seen. */
  readonly dateNames = new Set<string>();
  readonly #keys: string[] = [];

  of(row: object): string {
    return this.#text(row, 0);
  }

  #text(value: unknown, depth: number): string {
    if (typeof value === "string") return stringText(value);
    if (typeof value === "number" && !Number.isFinite(value)) throw this.#unfit(depth, String(value));
    if (typeof value === "number" || typeof value === "bigint" || typeof value === "boolean") return String(value);
    if (typeof value !== "object" || value === null) return "null";
    if (depth >= LIMITS.jsonDepth.most) throw new Excess("jsonDepth");
    if (Object.getPrototypeOf(value) === Object.prototype) return this.#object(value, depth);

    if (value instanceof Date) {
      if (Number.isNaN(value.getTime())) throw this.#unfit(depth, "an invalid Date");
      this.dateNames.add(this.#name(depth));
      return `"${value.toISOString()}"`;
    }
    if (value instanceof Uint8Array) return `"${Buffer.from(value).toString("base64")}"`;
    if (value instanceof Map) return this.#object(Object.fromEntries(value), depth);
    if ("toJSON" in value && typeof value.toJSON === "function") return this.#text(value.toJSON(), depth);
    if (!(Symbol.iterator in value)) return this.#object(value, depth);
    const items = Array.from(value as Iterable<unknown>, (item, position) => {
      this.#keys[depth] = String(position);
      return this.#text(item, depth + 1);
    });
    return `[${items.join(",")}]`;
  }

  #object(object: object, depth: number): string {
    let members = "";
    for (const key of Object.keys(object)) {
      const value: unknown = object[key as keyof typeof object];
      if (typeof value === "function") continue;
      this.#keys[depth] = key;
      members += `${members && ","}${stringText(key)}:${this.#text(value, depth + 1)}`;
    }
    return `{${members}}`;
  }

  #name(depth: number): string {
    return depth === 1 ? this.#keys[0] : this.#keys.slice(0, depth).join("__");
  }

  #unfit(depth: number, what: string): Unfit {
    return new Unfit(`${this.#name(depth)} is ${what}. Use null for a missing value.`);
  }
}
