import { OnefoldError } from "../../core/errors.js";
import { listed, quoted } from "../../core/words.js";
import { findRecords, outlineOf, WHOLE } from "./find-records.js";
import { JsonStream, type Pieces } from "./json-stream.js";
import type { RecordStage } from "./record-stage.js";
import { OPEN_ARRAY, OPEN_OBJECT } from "./syntax.js";
import { childPath, eachItem, eachMember, skipValue } from "./walk.js";

/** JSON text that can be read more than once. */
export interface Document {
  readonly name: string;
  open(): Pieces;
}

/** Stages the array's items, or the one object, that starts the window. Returns false if it is neither, nor null. */
async function readRecords(stream: JsonStream, stage: RecordStage): Promise<boolean> {
  const { scanner } = stream;
  let start = 0;
  const scan = (at: number): number => {
    start = at;
    return scanner.bytes[at] === OPEN_OBJECT ? scanner.record(at) : scanner.value(at, 1);
  };
  const text = (): string => scanner.bytes.toString("utf8", start, stream.at);
  const take = (): void => {
    if (scanner.bytes[start] === OPEN_OBJECT) stage.accept(stream.at - start);
    else stage.reject(`${quoted(text())} is not a JSON object.`, { item: text() });
  };
  if (scanner.bytes[stream.at] === OPEN_ARRAY) await eachItem(stream, scan, take);
  else {
    await stream.pass(scan);
    if (scanner.bytes[start] !== OPEN_OBJECT) return text() === "null";
    take();
  }
  return true;
}

/** Stages the records at `wanted` in each top-level value. Returns false as soon as one has none there. */
async function readAt(stream: JsonStream, stage: RecordStage, wanted: string): Promise<boolean> {
  if ((await stream.peek()) === undefined) {
    throw new OnefoldError("data", `${stream.name} is empty, without even []. Check the export.`);
  }
  let found = true;
  const visit = async (path: string, depth: number): Promise<void> => {
    const first = stream.scanner.bytes[stream.at];
    const leadsThere = depth === 0 || wanted.startsWith(`${path}.`);
    if (wanted === WHOLE || path === wanted) found = await readRecords(stream, stage);
    else if (!leadsThere || (first !== OPEN_OBJECT && first !== OPEN_ARRAY)) await skipValue(stream, depth);
    else await eachMember(stream, depth, (key) => visit(childPath(path, key), depth + 1));
  };
  while (found && (await stream.peek()) !== undefined) {
    found = false;
    await visit("", 0);
  }
  return found;
}

async function adviceOn(stream: JsonStream): Promise<string> {
  const first = await stream.peek();
  if (first === OPEN_ARRAY) return "It is itself an array, which needs no records setting.";
  const { filled, empty } = first === OPEN_OBJECT ? await outlineOf(stream) : { filled: [], empty: [] };
  const paths = [...filled, ...empty];
  return paths.length > 0 ? `Set records to one of its arrays: ${listed(paths)}.` : "It holds no array of objects.";
}

/** Stages a document's records: those at the dotted path `records`, or else the only ones that it could mean. */
export async function readDocument(document: Document, stage: RecordStage, records?: string): Promise<string> {
  const pass = <T>(work: (stream: JsonStream) => Promise<T>): Promise<T> =>
    JsonStream.over(document.open(), stage.scanner, document.name, work);
  const path = records ?? (await pass(findRecords));
  if (await pass((stream) => readAt(stream, stage, path))) return path;
  const lack = path === WHOLE ? "holds a value that is not an object or an array" : `has no records at ${path}`;
  throw new OnefoldError("data", `${document.name} ${lack}. ${await pass(adviceOn)}`);
}
