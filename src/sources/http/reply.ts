import { isSafeNumber, LosslessNumber, parse } from "lossless-json";
import { OnefoldError } from "../../core/errors.js";
import { pastLimit } from "../../core/limits.js";
import type { Secrets } from "../../core/secrets.js";
import { quoted } from "../../core/words.js";
import { strictDecoder } from "../file/decoder.js";
import { Excess, Malformed } from "../json/syntax.js";
import { Tokens } from "../json/tokens.js";
import type { Incoming } from "./exchange.js";
import { retryAfterMs, Setback } from "./retry.js";

const EXCERPT_LENGTH = 300;
/** `JSON.parse` is several times as fast, and exact up to 15 digits. */
const MAY_ROUND = /[\d.]{16}/;
const HEADER_PREFIX = "header:";

/** A successful reply. */
export interface Reply {
  readonly name: string;
  readonly url: URL;
  readonly headers: Headers;
  readonly text: string;
  /** The parsed JSON, in which a number that would be rounded is a `LosslessNumber`. JSON Lines has none. */
  readonly body: unknown;
}

/** Secrets go before the text is cut, so that no part of one is left at the cut. */
export function excerpt(text: string, secrets: Secrets): string {
  return quoted(secrets.redact(text).replace(/\s+/g, " ").trim(), EXCERPT_LENGTH).replaceAll('\\"', "'");
}

function refusal({ status, headers, bytes }: Incoming, name: string, secrets: Secrets, advice: string): Error {
  const message = `${name} answered with status ${status}${bytes.length > 0 ? `: ${excerpt(String(bytes), secrets)}` : ""}`;
  const waitMs = retryAfterMs(headers);
  const mayPass = status === 408 || status === 429 || status >= 500 || (status === 403 && waitMs !== undefined);
  if (mayPass) return new Setback(message, waitMs);
  return new OnefoldError("io", `${message}.${status === 401 || status === 403 ? ` ${advice}` : ""}`);
}

async function textOf({ headers, bytes }: Incoming, name: string): Promise<string> {
  const encoding = /charset="?([\w-]+)/i.exec(headers.get("content-type") ?? "")?.[1] ?? "utf-8";
  const decode = await strictDecoder(encoding);
  const text = decode(bytes);
  if (text === undefined) throw new OnefoldError("data", `${name} has bytes that are not ${encoding} text.`);
  const rest = decode();
  if (rest === undefined) throw new Setback(`${name} was cut off within a character`);
  return text + rest;
}

/** A reply that ends with its connection can be cut short unnoticed by HTTP, and only its JSON shows it. */
function parseBody(text: string, name: string, secrets: Secrets): unknown {
  const tokens = new Tokens();
  const size = tokens.load(text);
  try {
    const end = tokens.space(tokens.value(tokens.space(0), 0));
    if (end < size) throw new Malformed(end, "nothing more");
  } catch (error) {
    if (error instanceof Excess) throw pastLimit(error.limit, name, "Ask for fewer levels of it.");
    if (!(error instanceof Malformed)) throw error;
    if (error.at >= size) throw new Setback(`${name} was cut off before its JSON ended`);
    const where = `expected ${error.expected} at byte ${error.at + 1}`;
    throw new OnefoldError("data", `${name} is not JSON (${where}). It starts ${excerpt(text, secrets)}.`);
  }
  if (!MAY_ROUND.test(text)) return JSON.parse(text);
  return parse(text, null, {
    parseNumber: (number) => (isSafeNumber(number) ? Number(number) : new LosslessNumber(number)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

export function isJsonLines(headers: Headers): boolean {
  return (
    /ndjson|json-?l/i.test(headers.get("content-type") ?? "") && !/json-ld/i.test(headers.get("content-type") ?? "")
  );
}

/** Throws unless the reply is a success in whole JSON. `advice` is for when it refuses the credentials. */
export async function replyOf(incoming: Incoming, name: string, secrets: Secrets, advice: string): Promise<Reply> {
  const { url, status, headers } = incoming;
  if (status >= 300) throw refusal(incoming, name, secrets, advice);
  if (status === 202)
    throw new Setback(`${name} answered with status 202: its result is not ready`, retryAfterMs(headers));
  const text = status === 204 ? "" : await textOf(incoming, name);
  const body = status === 204 || isJsonLines(headers) ? undefined : parseBody(text, name, secrets);
  return { name, url, headers, text, body };
}

function descend(value: unknown, path: string): unknown {
  if (value === null) return null;
  if (typeof value !== "object") return undefined;
  const member = (key: string): unknown => {
    if (Array.isArray(value)) return /^-?\d+$/.test(key) ? value.at(Number(key)) : undefined;
    return Object.hasOwn(value, key) ? value[key as keyof typeof value] : undefined;
  };
  // A key may itself hold dots, as @odata.nextLink does.
  for (let dot = path.indexOf("."); dot >= 0; dot = path.indexOf(".", dot + 1)) {
    const inner = descend(member(path.slice(0, dot)), path.slice(dot + 1));
    if (inner !== undefined) return inner;
  }
  return member(path);
}

/** The value at a dotted path, where `-1` is an array's last item, or of a header named as `header:X-Total`. */
export function valueAt({ headers, body }: Reply, path: string): unknown {
  if (!path.startsWith(HEADER_PREFIX)) return descend(body, path);
  const wanted = path.slice(HEADER_PREFIX.length).trim().toLowerCase();
  return [...headers].find(([header]) => header === wanted)?.[1];
}

/** The whole number at `path`, which `setting` names. */
export function countAt(reply: Reply, path: string, setting: string): number {
  const value = String(valueAt(reply, path));
  if (/^\d+$/.test(value)) return Number(value);
  throw new OnefoldError("data", `${reply.name} has no whole number at ${path}. Correct paginate.${setting}.`);
}
