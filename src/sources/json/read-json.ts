import type { Table } from "../../core/table.js";
import { driftOf } from "../../tables/stack.js";
import type { DataFile, FormatReader } from "../file/format.js";
import { readText } from "../file/read-text.js";
import { JsonStream } from "./json-stream.js";
import { type Document, readDocument } from "./read-document.js";
import { readLines } from "./read-lines.js";
import type { RecordStage } from "./record-stage.js";
import { sourceTable } from "./source-table.js";
import { StageLoader } from "./stage-loader.js";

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
function layersOf(files: readonly DataFile[], loader: StageLoader, table: Table): { name: string; table: Table }[] {
  const found = loader.columns().map(({ column, namesakes }) => ({ column, parts: new Set(namesakes.parts) }));
  return files.flatMap(({ name }, part) => {
    const columns = found.flatMap(({ column, parts }) => (parts.has(part) ? [column] : []));
    return columns.length > 0 ? [{ name, table: { ...table, columns } }] : [];
  });
}

/** All the files share one stage, so that a column has one type throughout. */
function jsonReader(read: Layout): FormatReader {
  return async (files, node, context) => {
    const loader = new StageLoader(node, context, { tracksParts: files.length > 1 });
    const { stage } = loader;
    for (const [part, file] of files.entries()) {
      async function* open(): AsyncGenerator<string> {
        for await (const piece of readText(file, node.spec.encoding)) {
          context.signal.throwIfAborted();
          loader.loadAhead();
          yield piece;
        }
      }
      stage.startPart(part);
      await read({ name: file.name, open }, stage, node.spec.records);
    }
    const names = files.map(({ name }) => name);
    const raw = await sourceTable(loader, context.local, names);
    const layers = layersOf(files, loader, raw.table);
    for (const finding of raw.table.columns.flatMap((column) => driftOf(column, layers))) {
      context.warn({ ...finding, table: node.name });
    }
    return [{ ...raw, files: names }];
  };
}

export const readJson = jsonReader(readDocument);
export const readJsonLines = jsonReader(linesOrDocument);
