import { makeProject } from "./project.js";

/** Runs a pipeline of one source, `a`. `placed` has the rows with their lineage. */
export async function readSource(source, files = {}, settings = {}) {
  const { rows, summary } = await makeProject(files).runObject({
    ...settings,
    sources: { a: source },
    outputs: [
      { from: "a", rows: true, lineage: true },
      { from: "a.rejects", rows: true },
    ],
  });
  return {
    rows: rows.a.map(({ _source, _file, _row, ...row }) => row),
    placed: rows.a,
    rejects: rows["a.rejects"],
    figures: summary.tables.a,
    warnings: summary.warnings.filter(({ code }) => code !== "rejects"),
  };
}

export const readCsv = (content, settings = {}) => readSource({ file: "a.csv", ...settings }, { "a.csv": content });

/** Reads texts as one declared column. Each gives its value, or its reject's reason. */
export async function readColumn(declaration, texts, { delimiter = ",", ...settings } = {}) {
  const lines = texts.map((text, at) => `r${at}${delimiter}"${text.replaceAll('"', '""')}"\n`);
  const source = { text: `id${delimiter}v\n${lines.join("")}`, columns: { v: declaration }, maxRejects: "100%" };
  const { placed, rejects } = await readSource(source, {}, settings);
  const values = [];
  for (const { _row, v } of placed) values[_row - 1] = v;
  for (const { _row, reason } of rejects) values[_row - 1] = { reason };
  return values;
}
