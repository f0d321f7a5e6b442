import { LIMITS } from "../../core/limits.js";
import type { JsonStream } from "./json-stream.js";
import { CLOSE_ARRAY, CLOSE_OBJECT, Excess, OPEN_ARRAY, OPEN_OBJECT } from "./syntax.js";

/** Passes the array that starts the window. `scan` passes one item; `take` then gets its range, once. */
export async function eachItem(
  stream: JsonStream,
  scan: (at: number) => number,
  take: (start: number, end: number) => void = () => {},
): Promise<void> {
  const { scanner } = stream;
  let isFirst = true;
  let start = 0;
  const nextItem = (from: number): number => {
    start = scanner.space(from);
    if (scanner.bytes[start] === CLOSE_ARRAY) return start;
    if (!isFirst) start = scanner.comma(start, CLOSE_ARRAY);
    return scan(start);
  };
  stream.at++;
  for (; ; isFirst = false) {
    while (!stream.tryPass(nextItem)) await stream.slide();
    if (stream.at === start) break;
    take(start, stream.at);
  }
  stream.at++;
}

/** Passes the object or array that starts the window. `visit` must pass each value, which then starts the window. */
export async function eachMember(
  stream: JsonStream,
  depth: number,
  visit: (key: string) => Promise<void>,
): Promise<void> {
  if (depth >= LIMITS.jsonDepth.most) throw new Excess("jsonDepth");
  const { scanner } = stream;
  const closer = scanner.bytes[stream.at++] === OPEN_ARRAY ? CLOSE_ARRAY : CLOSE_OBJECT;
  for (let position = 0; (await stream.peek()) !== closer; position++) {
    let key = String(position);
    await stream.pass((from) => {
      const at = position === 0 ? from : scanner.comma(from, closer);
      if (closer === CLOSE_ARRAY) return at;
      const end = scanner.key(at);
      key = JSON.parse(scanner.bytes.toString("utf8", at, end));
      return scanner.colon(end);
    });
    await visit(key);
  }
  stream.at++;
}

/** Passes the value that starts the window, however large. */
export async function skipValue(stream: JsonStream, depth: number): Promise<void> {
  const { scanner } = stream;
  const whole = (at: number): number => scanner.value(at, depth);
  if (stream.tryPass(whole)) return;
  const first = scanner.bytes[stream.at];
  if (first === OPEN_ARRAY) return eachItem(stream, (at) => scanner.value(at, depth + 1));
  if (first === OPEN_OBJECT) return eachMember(stream, depth, () => skipValue(stream, depth + 1));
  return stream.pass(whole);
}

export function childPath(path: string, key: string): string {
  return path === "" ? key : `${path}.${key}`;
}
