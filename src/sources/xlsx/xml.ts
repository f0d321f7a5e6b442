import { Parser } from "saxen";

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Element names come without their prefix, which only some programs write. */
export interface XmlReader {
  open(name: string, attributes: () => Attributes): void;
  close?(name: string): void;
  /** Entities are already replaced. One element's text may come in several calls. */
  text?(text: string): void;
}

const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** saxen's own decoder cuts a character reference to 16 bits, which garbles emoji and rare Han characters. */
export function withoutEntities(text: string = ""): string {
  if (!text.includes("&")) return text;
  return text.replace(/&(?:#(x[\da-f]+|\d+)|(amp|lt|gt|quot|apos));/gi, (whole, code, name) =>
    code && Number(`0${code}`) <= 0x10ffff ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? whole),
  );
}

/** A workbook spells characters that XML cannot hold as `_x000D_` (ECMA-376 part 1, 22.9.2.19). */
export function withoutEscapes(text: string): string {
  if (!text.includes("_x")) return text;
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

export function xmlParser(reader: XmlReader): Parser {
  const parser = new Parser();
  parser.on("openTag", (name, attributes) => reader.open(localName(name), attributes));
  parser.on("closeTag", (name) => reader.close?.(localName(name)));
  // XML reads every line end as a line feed.
  parser.on("text", (text) =>
    reader.text?.(withoutEntities(text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text)),
  );
  parser.on("cdata", (text) => reader.text?.(text));
  parser.on("error", (error) => {
    throw error;
  });
  return parser;
}
