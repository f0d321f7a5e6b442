import { posix } from "node:path";
import { getFormatFromId } from "numfmt";
import { OnefoldError } from "../../core/errors.js";
import type { Archive } from "./archive.js";
import { type CellStyle, styleOf } from "./cell-style.js";
import { RichText } from "./rich-text.js";
import { type Attributes, withoutEntities, withoutEscapes } from "./xml.js";

export interface Sheet {
  readonly name: string;
  readonly part: string;
  readonly hidden: boolean;
}

/** What is needed to read any of a workbook's sheets. */
export interface Workbook {
  readonly archive: Archive;
  /** The worksheets, in the order of their tabs. */
  readonly sheets: readonly Sheet[];
  readonly strings: readonly string[];
  readonly styles: readonly CellStyle[];
  /** Days count from 1904, as older Macs had it, and not from 1900. */
  readonly from1904: boolean;
}

interface Relationship {
  readonly id: string;
  /** The last word of its type, which the strict and transitional forms of the standard share. */
  readonly kind: string;
  readonly part: string;
}

async function relationshipsOf(archive: Archive, owner: string): Promise<Relationship[]> {
  const folder = posix.dirname(owner);
  const list = posix.join(folder, "_rels", `${posix.basename(owner)}.rels`);
  const found: Relationship[] = [];
  const open = (name: string, attributes: () => Attributes): void => {
    if (name !== "Relationship") return;
    const { Id: id = "", Type: type = "", Target: target } = attributes();
    found.push({ id, kind: posix.basename(type), part: posix.resolve("/", folder, withoutEntities(target)).slice(1) });
  };
  if (archive.has(list)) await archive.read(list, { open });
  return found;
}

async function stringsOf(archive: Archive, part?: string): Promise<string[]> {
  const strings: string[] = [];
  const rich = new RichText();
  if (!part || !archive.has(part)) return strings;
  await archive.read(part, {
    open: (name) => rich.open(name),
    text: (text) => rich.text(text),
    close: (name) => (name === "si" ? strings.push(rich.take()) : rich.close(name)),
  });
  return strings;
}

async function stylesOf(archive: Archive, part?: string): Promise<CellStyle[]> {
  const patterns = new Map<number, string>();
  const formatIds: number[] = [];
  let section = "";
  const open = (name: string, attributes: () => Attributes): void => {
    if (["numFmts", "cellXfs", "cellStyleXfs", "dxfs"].includes(name)) section = name;
    if (name === "xf" && section === "cellXfs") formatIds.push(Number(attributes().numFmtId ?? 0));
    if (name === "numFmt" && section === "numFmts") {
      patterns.set(Number(attributes().numFmtId), withoutEntities(attributes().formatCode));
    }
  };
  if (part) await archive.read(part, { open });
  const styles = new Map([...new Set(formatIds)].map((id) => [id, styleOf(patterns.get(id) ?? getFormatFromId(id))]));
  return formatIds.map((id) => styles.get(id) as CellStyle);
}

export async function openWorkbook(archive: Archive): Promise<Workbook> {
  const main = (await relationshipsOf(archive, "")).find(({ kind }) => kind === "officeDocument")?.part;
  const related = main?.endsWith(".xml") ? await relationshipsOf(archive, main) : [];
  if (!main || !related.some(({ kind }) => kind === "worksheet")) {
    throw new OnefoldError("data", `${archive.file.name} is not an .xlsx workbook with a sheet. Save it as one.`);
  }
  const sheets: Sheet[] = [];
  let from1904 = false;
  await archive.read(main, {
    open(element, attributes) {
      if (element === "workbookPr") from1904 ||= ["1", "true"].includes(attributes().date1904 ?? "");
      if (element !== "sheet") return;
      const { name, state = "visible", ...others } = attributes();
      const id = Object.entries(others).find(([key]) => key.endsWith(":id"))?.[1];
      const part = related.find((each) => each.id === id && each.kind === "worksheet")?.part;
      if (part) sheets.push({ name: withoutEscapes(withoutEntities(name)), part, hidden: state !== "visible" });
    },
  });
  const partOf = (wanted: string): string | undefined => related.find(({ kind }) => kind === wanted)?.part;
  const strings = await stringsOf(archive, partOf("sharedStrings"));
  return { archive, sheets, strings, styles: await stylesOf(archive, partOf("styles")), from1904 };
}
