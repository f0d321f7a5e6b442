import LinkHeader from "http-link-header";
import { OnefoldError } from "../../core/errors.js";
import { formatCount } from "../../core/words.js";
import { WHOLE } from "../json/find-records.js";
import { childPath } from "../json/walk.js";
import type { Page } from "./paginators/paginator.js";
import type { Reply } from "./reply.js";

/** Each is tried on a key in lower case, without punctuation or a prefix such as `@odata.`. */
const MORE_FLAG = /^(has(more|next)(pages?|results|items|data)?|more(results|records|itemsincollection)?|istruncated)$/;
const LAST_FLAG = /^(islast|islastpage|last|endofstream)$/;
const NEXT_MARK = /^(next(page)?(url|uri|link|href|cursor|token|offset|key|recordsurl)?|continuationtoken)$/;
const PAGE_COUNT = /^(totalpages|pagecount|numpages|nbpages|numberofpages|pages|lastpage)$/;
const RECORD_COUNT = /^(total(count|items|results|records|rows|elements|entries|size|hits)?|count|numfound|nbhits)$/;

/** Objects in which APIs describe their paging. In any other, `total` or `next` could mean anything. */
const PAGING_OBJECT =
  /^(meta|metadata|responsemetadata|paging|pagination|page|pages|pageinfo|info|links|cursors?|view)$/;

interface Note {
  readonly path: string;
  readonly key: string;
  readonly value: unknown;
}

function plainKey(key: string): string {
  return key.toLowerCase().replace(/^(x-(wp-)?|.*[.:])|[^a-z]/g, "");
}

/** What the reply says around its records: in headers, in the objects that enclose them, and in paging objects. */
function notesOf({ reply, recordsPath }: Page): Note[] {
  const notes: Note[] = [...reply.headers].map(([name, value]) => ({
    path: `header:${name}`,
    key: plainKey(name),
    value,
  }));
  const visit = (object: unknown, path: string): void => {
    if (typeof object !== "object" || object === null || Array.isArray(object) || path === recordsPath) return;
    for (const [name, value] of Object.entries(object)) {
      const note = { path: childPath(path, name), key: plainKey(name), value };
      notes.push(note);
      if (PAGING_OBJECT.test(note.key) || recordsPath.startsWith(`${note.path}.`)) visit(value, note.path);
    }
  };
  if (recordsPath !== WHOLE) visit(reply.body, "");
  return notes;
}

function countOf({ key, value }: Note, keys: RegExp): number {
  return keys.test(key) && typeof value !== "object" && /^\d+$/.test(String(value)) ? Number(value) : 0;
}

function isMark(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.values(value).some(isMark) : Boolean(value);
}

/** The target of `rel="next"` in the Link header (RFC 8288). */
export function nextLink({ name, headers }: Reply): string | undefined {
  const header = headers.get("link");
  if (!header?.toLowerCase().includes("next")) return undefined;
  try {
    return LinkHeader.parse(header).rel("next")[0]?.uri;
  } catch {
    throw new OnefoldError("io", `${name} has a Link header that is not in the form <URL>; rel="next".`);
  }
}

/** The number of records that the reply says there are in all, under one of the usual names. */
export function statedTotal(page: Page): { path: string; total: number } | undefined {
  const totals = notesOf(page).map((note) => ({ path: note.path, total: countOf(note, RECORD_COUNT) }));
  return totals.filter(({ total }) => total > 0).sort((a, b) => b.total - a.total)[0];
}

/** What plainly shows that pages follow this one, as the end of a sentence. */
function signOfMore(page: Page): string | undefined {
  if (nextLink(page.reply)) return "its Link header has a next page";
  const notes = notesOf(page);
  const flags = notes.filter(
    ({ key, value }) => typeof value === "boolean" && (MORE_FLAG.test(key) || LAST_FLAG.test(key)),
  );
  const flag = flags.find(({ key, value }) => value === MORE_FLAG.test(key));
  if (flag) return `${flag.path} is ${flag.value}`;
  // Some APIs give a cursor on their last page too, and then say by a flag or an empty page that it is the last.
  const mayGoOn = flags.length === 0 && page.count > 0;
  const mark = mayGoOn && notes.find(({ key, value }) => NEXT_MARK.test(key) && isMark(value));
  if (mark) return `it has ${mark.path}`;
  const pages = notes.find((note) => countOf(note, PAGE_COUNT) > page.number);
  return pages && `${pages.path} is ${formatCount(Number(pages.value))}`;
}

/** Refuses to stop at a page that is plainly not the last. */
export function requireLast(page: Page, remedy: string): void {
  const sign = signOfMore(page);
  if (sign) throw new OnefoldError("data", `${page.reply.name} is followed by more pages, as ${sign}. ${remedy}`);
}
