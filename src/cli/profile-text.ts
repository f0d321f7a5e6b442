import type { EntityProposal, FileProfile, JoinProposal, Profile } from "../app/init/profile.js";
import { formatCount, formatShare, listed, plural, quoted } from "../core/words.js";
import { gridLines, oneLine } from "./grid.js";
import { paintData } from "./terminal.js";

const note = (text: string): string => `  ${oneLine(text)}`;

function fileLines({
  file,
  rows,
  columns,
  encoding,
  decodedLine,
  headerRow,
  candidateKeys,
  rejects,
  warnings,
}: FileProfile): string[] {
  const cells = columns.map(({ name, type, empty, distinct, estimated, placeholders, examples }) => [
    name,
    type,
    formatCount(empty),
    `${estimated ? "~" : ""}${formatCount(distinct)}`,
    listed(placeholders, 3),
    examples.map((example) => quoted(example, 30)).join(" "),
  ]);
  const notes = [
    decodedLine !== undefined && `Not UTF-8. As ${encoding}, which is a guess, a line reads ${quoted(decodedLine)}.`,
    headerRow === 0 && "The first row looks like data, so the columns are numbered.",
    candidateKeys.length > 0 && `Filled and unique: ${listed(candidateKeys, 5)}`,
    ...columns.map(({ doubt }) => doubt),
    rejects && `${plural(rejects.count, "row")} cannot be read, first because ${rejects.reason}.`,
    ...warnings,
  ];
  return [
    `${paintData("bold", oneLine(file))}  ${plural(rows, "row")}, ${plural(columns.length, "column")}`,
    ...gridLines(cells, {
      header: ["column", "type", "empty", "distinct", "placeholders", "examples"],
      alignRight: [2, 3],
      indent: 2,
    }),
    ...notes.filter((each) => typeof each === "string").map(note),
  ];
}

function joinLines(joins: readonly JoinProposal[]): string[] {
  const lines = joins.map(({ left, leftKey, right, rightKey, normalize, matchRate }) =>
    note(
      `${left}.${leftKey} = ${right}.${rightKey}${normalize ? ` with normalize: ${normalize}` : ""} (${formatShare(matchRate)} of a sample)`,
    ),
  );
  return [paintData("bold", "Keys that would join"), ...lines];
}

function entityLines({ subject, fields, sources }: EntityProposal): string[] {
  const same = sources.flatMap(({ name, renames }) =>
    Object.entries(renames).map(([own, common]) => note(`${name}.${own} means the same as ${common}`)),
  );
  return [
    paintData("bold", `The ${subject} in ${listed(sources.map(({ name }) => name))}`),
    note(`Compared by ${listed(fields.map(({ column, kind }) => `${column} (${kind})`))}`),
    ...same,
  ];
}

export function profileText({ files, joins, entities }: Profile): string {
  const sections = [
    ...files.map(fileLines),
    ...(joins.length > 0 ? [joinLines(joins)] : []),
    ...entities.map(entityLines),
  ];
  return sections.map((lines) => `${lines.join("\n")}\n\n`).join("");
}
