import type { Table } from "../../core/table.js";
import { driftOf } from "../../tables/stack.js";
import type { DataFile, FormatReader } from "../file/format.js";
import { readText } from "../file/read-text.js";
import { JsonStream, type Pieces } from "./json-stream.js";
import { sourceTable } from "./load-stage.js";
import { type Document, readDocument } from "./read-document.js";
import { readLines } from "./read-lines.js";
import { RecordStage } from "./record-stage.js";
import { stageColumns } from "./stage-columns.js";

/** How an array or an indented object starts, and a line of JSON Lines never does. */
const DOCUMENT_START = /^(\[\s*[{\]]|\{[ \t]*[\r\n]+\s+")/;

type Layout = (document: Document, stage: RecordStage, records?: string) => Promise<unknown>;

const linesOrDocument: Layout = async (document, stage, records) => {
  const readAsLines = async (stream: JsonStream): Promise<boolean> => {
    await stream.peek();
    const start = stream.scanner.bytes.toString("latin1", stream.at, Math.min(stream.end, stream.at + 200));
    if (DOCUMENT_START.test(start)) return false;
    await readLines(stream, stage);
    return true;
  };
  if (!records && (await JsonStream.over(document.open(), stage.scanner, document.name, readAsLines))) return;
  await readDocument(document, stage, records);
};

/** Each file with only the columns that its own records have. A file without records lacks nothing. */
function layersOf(files: readonly DataFile[], stage: RecordStage, table: Table): { name: string; table: Table }[] {
  const found = stageColumns(stage).map(({ column, namesakes }) => ({ column, parts: new Set(namesakes.parts) }));
  return files.flatMap(({ name }, part) => {
    const columns = found.flatMap(({ column, parts }) => (parts.has(part) ? [column] : []));
    return columns.length > 0 ? [{ name, table: { ...table, columns } }] : [];
  });
}

/** All the files share one stage, so that a column has one type throughout. */
function jsonReader(read: Layout): FormatReader {
  return async (files, node, context) => {
    const stage = new RecordStage(context.scratch, { tracksParts: files.length > 1 });
    for (const [part, file] of files.entries()) {
      async function* open(): AsyncGenerator<string | Uint8Array> {
        for await (const piece of readText(file, node.spec.encoding) as Pieces) {
          context.signal.throwIfAborted();
          yield piece;
        }
      }
      stage.startPart(part);
      await read({ name: file.name, open }, stage, node.spec.records);
    }
    const names = files.map(({ name }) => name);
    const raw = await sourceTable(stage, node, context.local, names);
    const layers = layersOf(files, stage, raw.table);
    for (const finding of raw.table.columns.flatMap((column) => driftOf(column, layers))) {
      context.warn({ ...finding, table: node.name });
    }
    return [{ ...raw, files: names }];
  };
}

export const readJson = jsonReader(readDocument);
export const readJsonLines = jsonReader(linesOrDocument);
