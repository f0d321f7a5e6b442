import { quoted } from "../../core/words.js";
import type { JsonStream } from "./json-stream.js";
import type { RecordStage } from "./record-stage.js";
import { LINE_FEED, Malformed, OPEN_OBJECT, RETURN } from "./syntax.js";

function isLineEnd(byte: number): boolean {
  return byte === LINE_FEED || byte === RETURN;
}

/** Sets aside the line that starts the window. Returns false if the window does not hold all of it. */
function rejectLine(stream: JsonStream, stage: RecordStage, fault?: Malformed): boolean {
  const { bytes, line } = stream.scanner;
  let end = stream.at;
  while (end < stream.end && !isLineEnd(bytes[end])) end++;
  if (stream.ranOut(end)) return false;
  const text = bytes.toString("utf8", stream.at, end);
  const cause = fault ? stream.describe(fault, end) : `is not a JSON object: ${quoted(text)}.`;
  stage.reject(`line ${line} ${cause}`, { line: text });
  stream.at = end;
  return true;
}

/** Takes the line that starts the window. Returns false if the window does not hold all of it. */
function takeLine(stream: JsonStream, stage: RecordStage): boolean {
  const { scanner, at } = stream;
  if (scanner.bytes[at] !== OPEN_OBJECT) return rejectLine(stream, stage);
  try {
    const end = scanner.space(scanner.record(at));
    if (stream.ranOut(end)) return false;
    if (end < stream.end && !isLineEnd(scanner.bytes[end])) throw new Malformed(end, "the end of the line");
    stage.accept(end - at);
    stream.at = end;
    return true;
  } catch (error) {
    if (error instanceof Malformed) return rejectLine(stream, stage, error);
    throw error;
  }
}

function takeWholeLines(stream: JsonStream, stage: RecordStage): void {
  const { scanner } = stream;
  for (;;) {
    stream.at = scanner.space(stream.at);
    if (stream.at === stream.end) return;
    const first = scanner.bytes[stream.at];
    if (first === LINE_FEED) scanner.line++;
    if (isLineEnd(first)) stream.at++;
    else if (!takeLine(stream, stage)) return;
  }
}

/** Stages JSON Lines. A blank line is nothing, and a line that is not one object is a reject. */
export async function readLines(stream: JsonStream, stage: RecordStage): Promise<void> {
  stream.scanner.byLine = true;
  takeWholeLines(stream, stage);
  while (!stream.isLast) {
    await stream.slide();
    takeWholeLines(stream, stage);
  }
}
