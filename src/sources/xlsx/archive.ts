import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { messageOf, OnefoldError } from "../../core/errors.js";
import { LIMITS, pastLimit } from "../../core/limits.js";
import { type Decode, encodingOf, strictDecoder } from "../file/decoder.js";
import type { DataFile } from "../file/format.js";
import { firstBytes } from "../file/read-bytes.js";
import { type XmlReader, xmlParser } from "./xml.js";

/** How the older binary format starts, which also wraps any workbook that has a password. */
const COMPOUND_FILE = "d0cf11e0";
const ZIP = "504b";

function damaged(file: DataFile, cause: unknown): Error {
  if (cause instanceof OnefoldError || (cause instanceof Error && "syscall" in cause)) return cause;
  return new OnefoldError(
    "data",
    `${file.name} is a damaged or cut-off workbook (${messageOf(cause)}). Save or fetch it again.`,
  );
}

async function requireZip(file: DataFile): Promise<void> {
  const start = (await firstBytes(file.path, 4)).toString("hex");
  if (start.startsWith(ZIP)) return;
  const cause =
    start === COMPOUND_FILE
      ? "has a password, or is in the old .xls format. Save it as .xlsx without a password."
      : "is not a workbook. If it is text under another name, set format: csv.";
  throw new OnefoldError("data", `${file.name} ${start ? cause : "is empty. Check the export."}`);
}

/** yauzl's own file reader throws, out of any caller's reach, when a part is left while a read of it is waiting. */
class FileRanges extends yauzl.RandomAccessReader {
  constructor(private readonly path: string) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return createReadStream(this.path, { start, end: end - 1 });
  }
}

async function openZip(path: string): Promise<ZipFile> {
  const { size } = await stat(path);
  return yauzl.fromRandomAccessReaderPromise(new FileRanges(path), size, { autoClose: false });
}

/** The XML parts in a workbook's zip file. Part names ignore case. */
export class Archive {
  readonly #entries = new Map<string, Entry>();

  private constructor(
    readonly file: DataFile,
    private readonly zip: ZipFile,
    private readonly signal: AbortSignal,
  ) {}

  static async use<T>(file: DataFile, signal: AbortSignal, work: (archive: Archive) => Promise<T>): Promise<T> {
    await requireZip(file);
    const refuse = (error: unknown): never => {
      throw damaged(file, error);
    };
    const archive = new Archive(file, await openZip(file.path).catch(refuse), signal);
    try {
      await archive.#list().catch(refuse);
      return await work(archive);
    } finally {
      archive.zip.close();
    }
  }

  has(part: string): boolean {
    return this.#entries.has(part.toLowerCase());
  }

  /** Streams a part through `reader`, to its end or until `isDone`. */
  async read(part: string, reader: XmlReader, isDone: () => boolean = () => false): Promise<void> {
    try {
      const entry = this.#entries.get(part.toLowerCase());
      if (!entry) throw new Error(`${part} is missing`);
      // The stream fails if it unpacks to more than this stated size.
      if (entry.uncompressedSize > LIMITS.workbookBytes.most)
        throw pastLimit("workbookBytes", this.file.name, "Save it as CSV.");
      const parser = xmlParser(reader);
      for await (const text of this.#textOf(entry)) {
        parser.write(text);
        if (isDone() || this.signal.aborted) return;
      }
      parser.end();
    } catch (error) {
      throw damaged(this.file, error);
    } finally {
      this.signal.throwIfAborted();
    }
  }

  async #list(): Promise<void> {
    for await (const entry of this.zip.eachEntry()) this.#entries.set(entry.fileName.toLowerCase(), entry);
  }

  async *#textOf(entry: Entry): AsyncGenerator<string> {
    let decode: Decode | undefined;
    let checksum = 0;
    let sinceTag = 0;
    for await (const bytes of await this.zip.openReadStreamPromise(entry)) {
      decode ??= await strictDecoder(encodingOf(bytes));
      checksum = crc32(bytes, checksum);
      const text = decode(bytes);
      if (text === undefined) throw new Error(`${entry.fileName} is not text`);
      sinceTag = text.includes("<") ? 0 : sinceTag + text.length;
      if (sinceTag > LIMITS.sheetCellBytes.most) throw pastLimit("sheetCellBytes", this.file.name, "Save it as CSV.");
      yield text;
    }
    if (checksum !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
  }
}
