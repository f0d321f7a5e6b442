import { OnefoldError } from "../../core/errors.js";
import { listed } from "../../core/words.js";
import type { JsonStream } from "./json-stream.js";
import { CLOSE_ARRAY, OPEN_ARRAY, OPEN_OBJECT } from "./syntax.js";
import { childPath, eachMember, skipValue } from "./walk.js";

/** As `records`, the whole document. */
export const WHOLE = ".";

/** A key that marks an object as a record in its own right, and not a wrapper. */
const OWN_ID =
  /^(?!request|trace|correlation|scroll|_scroll)(.*[_ -])?(id|ID|Id|uuid)$|^(?!request|trace)\w*[a-z]I[dD]$/;

/** Arrays of objects that wrappers carry beside their records. */
const BESIDE_RECORDS = /(^|\.)_?(links|errors|warnings|messages|meta|metadata|paging|pagination)(\.|$)/i;

export interface Outline {
  /** The paths of arrays that start with an object, and of empty ones. */
  readonly filled: string[];
  readonly empty: string[];
  hasOwnId: boolean;
}

/** Passes the object that starts the window, noting where records could be. */
export async function outlineOf(stream: JsonStream): Promise<Outline> {
  const outline: Outline = { filled: [], empty: [], hasOwnId: false };
  const { scanner } = stream;
  const visit = async (path: string, depth: number): Promise<void> => {
    if (scanner.bytes[stream.at] === OPEN_OBJECT) {
      return eachMember(stream, depth, (key) => {
        if (depth === 0 && OWN_ID.test(key)) outline.hasOwnId = true;
        return visit(childPath(path, key), depth + 1);
      });
    }
    if (scanner.bytes[stream.at] === OPEN_ARRAY) {
      const firstItem = await stream.peekInside();
      if (firstItem === OPEN_OBJECT) outline.filled.push(path);
      if (firstItem === CLOSE_ARRAY) outline.empty.push(path);
    }
    return skipValue(stream, depth);
  };
  await visit("", 0);
  return outline;
}

/** Where a document's records are when `records` does not say. Refuses to choose between two readings. */
export async function findRecords(stream: JsonStream): Promise<string> {
  if ((await stream.peek()) !== OPEN_OBJECT) return WHOLE;
  const { filled, empty, hasOwnId } = await outlineOf(stream);
  if ((await stream.peek()) !== undefined) return WHOLE;

  const [likely, likelyEmpty] = [filled, empty].map((paths) => paths.filter((path) => !BESIDE_RECORDS.test(path)));
  const arrays = likely.length > 0 || hasOwnId ? likely : likelyEmpty;
  if (arrays.length === 0 && (hasOwnId || filled.length === 0)) return WHOLE;
  if (arrays.length === 1 && !hasOwnId) return arrays[0];
  const paths = arrays.length > 0 ? arrays : filled;
  throw new OnefoldError(
    "data",
    `${stream.name} is one object, and its records could be the object itself or the items of: ${listed(paths)}. ` +
      `Set records to the array's path, as in "records: ${paths[0]}", or to "${WHOLE}" for the object itself.`,
  );
}
