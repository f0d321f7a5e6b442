import { buffer, text } from "node:stream/consumers";
import yauzl from "yauzl";
import { ZipFile } from "yazl";

const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

const escapeXml = (text) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function relationships(targets) {
  const items = targets.map(
    ([kind, target], at) => `<Relationship Id="r${at}" Type="${RELATIONSHIPS}/${kind}" Target="${target}"/>`,
  );
  return `<Relationships>${items.join("")}</Relationships>`;
}

export function zip(parts, options = {}) {
  const file = new ZipFile();
  for (const [name, content] of Object.entries(parts)) file.addBuffer(Buffer.from(content), name, options);
  file.end();
  return buffer(file.outputStream);
}

/**
 * A workbook's parts, from each sheet's rows by its name. A cell is a string, a number, null, or
 * `{ v, t, format, xml }` for its stored value, type, number format (a pattern or a built-in id) or inner XML.
 */
export function workbookParts(sheets, { hidden = [], from1904 = false } = {}) {
  const strings = [];
  const formats = [0];
  const cellXml = (cell, column, row) => {
    if (cell === null) return "";
    const given = typeof cell === "string" ? { t: "s", v: strings.push(cell) - 1 } : cell;
    const { v = given, t = "n", format, xml = `<v>${v}</v>` } = given;
    const style = format === undefined ? 0 : formats.push(format) - 1;
    return `<c r="${String.fromCharCode(65 + column)}${row + 1}" t="${t}" s="${style}">${xml}</c>`;
  };
  const rowXml = (cells, row) =>
    `<row r="${row + 1}">${cells.map((cell, column) => cellXml(cell, column, row)).join("")}</row>`;
  const names = Object.keys(sheets);
  const worksheets = names.map((name, at) => [
    `xl/sheet${at}.xml`,
    `<worksheet><sheetData>${sheets[name].map(rowXml).join("")}</sheetData></worksheet>`,
  ]);
  const tabs = names.map(
    (name, at) =>
      `<sheet name="${escapeXml(name)}" r:id="r${at}" state="${hidden.includes(name) ? "hidden" : "visible"}"/>`,
  );
  const patterns = formats.map((format, at) =>
    format.length ? `<numFmt numFmtId="${200 + at}" formatCode="${escapeXml(format)}"/>` : "",
  );
  const styles = formats.map((format, at) => `<xf numFmtId="${format.length ? 200 + at : format}"/>`);
  return {
    "_rels/.rels": relationships([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook xmlns:r="${RELATIONSHIPS}"><workbookPr date1904="${from1904}"/><sheets>${tabs.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships([
      ...worksheets.map(([part]) => ["worksheet", `/${part}`]),
      ["sharedStrings", "strings.xml"],
      ["styles", "styles.xml"],
    ]),
    "xl/strings.xml": `<sst>${strings.map((text) => `<si><t>${escapeXml(text)}</t></si>`).join("")}</sst>`,
    "xl/styles.xml": `<styleSheet><numFmts>${patterns.join("")}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
    ...Object.fromEntries(worksheets),
  };
}

export const workbook = (sheets, options) => zip(workbookParts(sheets, options));

/** The XML of a workbook's first sheet. */
export async function sheetXml(bytes) {
  const file = await yauzl.fromBufferPromise(bytes);
  for await (const entry of file.eachEntry()) {
    if (entry.fileName.endsWith("sheet1.xml")) return text(await file.openReadStreamPromise(entry));
  }
}
