// The fixed parts of a workbook with one sheet (ECMA-376 part 1).

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT = "application/vnd.openxmlformats";

/** Lower ids belong to built-in formats. */
const FIRST_FORMAT_ID = 164;
const LONGEST_SHEET_NAME = 31;

export const SHEET_PART = "xl/worksheets/sheet1.xml";
export const SHEET_END = "</sheetData></worksheet>";

/** Style 0 is plain and 1 is the header's. Those of the number formats follow. */
export const HEADER_STYLE = 1;
export const FIRST_FORMAT_STYLE = 2;

function relationships(targets: Readonly<Record<string, string>>): string {
  const items = Object.entries(targets).map(
    ([kind, target], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONSHIPS}/${kind}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join("")}</Relationships>`;
}

function styles(formats: readonly string[]): string {
  const codes = formats.map(
    (format, at) => `<numFmt numFmtId="${FIRST_FORMAT_ID + at}" formatCode="${format.replaceAll('"', "&quot;")}"/>`,
  );
  const style = (format: number, font: number): string =>
    `<xf numFmtId="${format}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
  const cellStyles = [style(0, 0), style(0, 1), ...formats.map((_, at) => style(FIRST_FORMAT_ID + at, 0))];
  const font = '<sz val="11"/><name val="Calibri"/>';
  return [
    `<styleSheet xmlns="${MAIN}"><numFmts count="${codes.length}">${codes.join("")}</numFmts>`,
    `<fonts count="2"><font>${font}</font><font><b/>${font}</font></fonts>`,
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>',
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>',
    `<cellXfs count="${cellStyles.length}">${cellStyles.join("")}</cellXfs>`,
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
  ].join("");
}

/** Every part but the sheet, by its name. A table's name needs no escaping, but Excel keeps "History" for itself. */
export function fixedParts(table: string, formats: readonly string[]): [name: string, xml: string][] {
  const sheetName = table.slice(0, LONGEST_SHEET_NAME).replace(/^history$/i, "$&_");
  const override = (part: string, type: string): string =>
    `<Override PartName="/${part}" ContentType="${CONTENT}-officedocument.spreadsheetml.${type}+xml"/>`;
  const parts = {
    "[Content_Types].xml": [
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      `<Default Extension="rels" ContentType="${CONTENT}-package.relationships+xml"/>`,
      '<Default Extension="xml" ContentType="application/xml"/>',
      override("xl/workbook.xml", "sheet.main"),
      override(SHEET_PART, "worksheet"),
      `${override("xl/styles.xml", "styles")}</Types>`,
    ].join(""),
    "_rels/.rels": relationships({ officeDocument: "xl/workbook.xml" }),
    "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets><sheet name="${sheetName}" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships({ worksheet: "worksheets/sheet1.xml", styles: "styles.xml" }),
    "xl/styles.xml": styles(formats),
  };
  return Object.entries(parts).map(([name, xml]) => [name, DECLARATION + xml]);
}

/** A sheet up to its first row, which stays in view. `widths` are in characters. */
export function sheetStart(lastCell: string, widths: readonly number[]): string {
  const columns = widths.map((width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`);
  return [
    `${DECLARATION}<worksheet xmlns="${MAIN}"><dimension ref="A1:${lastCell}"/><sheetViews><sheetView workbookViewId="0">`,
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>',
    `<cols>${columns.join("")}</cols><sheetData>`,
  ].join("");
}
