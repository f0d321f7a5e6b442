import { stringify } from "yaml";
import { escapeTemplate } from "../../core/pipeline/interpolate.js";
import { quoteName } from "../../core/sql.js";
import { uniqueNames } from "../../core/table.js";
import { formatShare, listed, plural, quoted } from "../../core/words.js";
import {
  type ColumnProfile,
  type EntityProposal,
  type FileProfile,
  type JoinProposal,
  type Profile,
  shapeOf,
} from "./profile.js";

export interface Surroundings {
  readonly name: string;
  /** Where editors find the JSON Schema. */
  readonly schema: string;
  readonly outputFolder: string;
}

interface Step {
  readonly name: string;
  readonly inputs: readonly string[];
  readonly comment: string;
  readonly lines: readonly string[];
  /** Its side table that is worth an output. */
  readonly part?: string;
}

const ONE_LINE = { collectionStyle: "flow", lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true } as const;

const asKey = (name: string): string => stringify(name, ONE_LINE).trim();
const escaped = (_key: unknown, value: unknown): unknown => (typeof value === "string" ? escapeTemplate(value) : value);
const entry = (key: string, value: unknown): string => `${asKey(key)}: ${stringify(value, escaped, ONE_LINE).trim()}`;
const comment = (text: string): string => `# ${text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ")}`;
const block = (key: string, lines: readonly string[]): string[] => [
  `${asKey(key)}:`,
  ...lines.map((line) => line && `  ${line}`),
];

function alignmentOf({ entities }: Profile, source: string): EntityProposal["sources"][number] | undefined {
  return entities.flatMap(({ sources }) => sources).find(({ name }) => name === source);
}

/** What the pipeline calls a source's column. */
function nameIn(profile: Profile, source: string, column: string): string {
  const renames = alignmentOf(profile, source)?.renames ?? {};
  return Object.hasOwn(renames, column) ? renames[column] : column;
}

function columnLines({ name, type, doubt, placeholders }: ColumnProfile, common: string): string[] {
  const from = common === name ? undefined : name;
  const nulls = type !== "text" && placeholders.length > 0 ? placeholders : undefined;
  // Declared as text, a doubtful column could be ordered as text without complaint.
  const declared = doubt ? undefined : type;
  const line = entry(common, from || nulls || doubt ? { type: declared, from, nulls } : type);
  if (doubt) return [comment(doubt), line];
  if (type !== "text" || placeholders.length === 0) return [line];
  return [
    `${line} ${comment(
      `has ${listed(
        placeholders.map((value) => quoted(value)),
        3,
      )}; list under nulls what means no value`,
    )}`,
  ];
}

function sourceLines(file: FileProfile, profile: Profile): string[] {
  const { name, decodedLine, headerRow, rejects, key } = file;
  const common = (column: string): string => nameIn(profile, name, column);
  const whole = alignmentOf(profile, name)?.wholeName;
  const parts = whole?.parts.map((part) => quoteName(common(part))).join(", ");
  const lines = [
    `${entry("file", file.file)} ${comment(plural(file.rows, "row"))}`,
    decodedLine !== undefined && comment(`A guess, so check it: a line then reads ${quoted(decodedLine)}`),
    ...(["encoding", "delimiter", "sheet", "records"] as const).map((key) => file[key] && entry(key, file[key])),
    headerRow && entry("headerRow", headerRow),
    headerRow === 0 && `${entry("headerRow", 0)} ${comment("the first row looks like data")}`,
    ...(file.columns.length > 0
      ? block(
          "columns",
          file.columns.flatMap((column) => columnLines(column, common(column.name))),
        )
      : []),
    ...(whole ? block("add", [entry(whole.column, `nullif(concat_ws(' ', ${parts}), '')`)]) : []),
    key && `${entry("key", common(key))} ${comment("a run fails if this is ever empty or repeated")}`,
    rejects && comment(`Set aside in ${name}.rejects, first because ${rejects.reason}`),
    rejects && entry("maxRejects", rejects.count),
  ];
  return block(
    name,
    lines.filter((line) => typeof line === "string"),
  );
}

function resolveStep(name: string, { subject, fields, sources }: EntityProposal): Step {
  const inputs = sources.map((source) => source.name);
  const kinds = fields.map(({ column, kind, group }) => entry(column, group ? { kind, group } : kind));
  return {
    name,
    inputs,
    comment: `One golden record for each of these ${subject}. Doubtful pairs are left to review.`,
    lines: block("resolve", [entry("from", inputs), ...block("fields", kinds)]),
    part: "review",
  };
}

function joinStep(name: string, input: string, join: JoinProposal, profile: Profile): Step {
  const { left, right, normalize, matchRate } = join;
  const key = { [nameIn(profile, left, join.leftKey)]: nameIn(profile, right, join.rightKey) };
  return {
    name,
    inputs: [input, right],
    comment: `${formatShare(matchRate)} of the sampled keys of ${left} are in ${right}. Check that they mean the same.`,
    lines: block("join", [
      entry("left", input),
      entry("right", right),
      entry("key", key),
      ...(normalize ? [entry("normalize", normalize)] : []),
    ]),
    part: "unmatched",
  };
}

function stepsOf(profile: Profile): Step[] {
  const { files, joins, entities } = profile;
  const steps: Step[] = [];
  const free = (name: string): string =>
    uniqueNames([...[...files, ...steps].map((each) => each.name), name]).at(-1) as string;
  for (const each of entities) steps.push(resolveStep(free(entities.length > 1 ? each.subject : "entities"), each));
  // Each join of a table builds on its last.
  const latest = new Map<string, string>();
  for (const join of joins) {
    const name = free(`${join.left}_with_${join.right}`);
    steps.push(joinStep(name, latest.get(join.left) ?? join.left, join, profile));
    latest.set(join.left, name);
  }
  const unused = files.filter(({ name }) => !steps.some(({ inputs }) => inputs.includes(name)));

  for (const shape of new Set(unused.map(shapeOf))) {
    const inputs = unused.filter((file) => shapeOf(file) === shape).map(({ name }) => name);
    if (inputs.length > 1)
      steps.push({
        name: free("combined"),
        inputs,
        comment: "These have the same columns.",
        lines: [entry("union", inputs)],
      });
  }
  return steps;
}

/** A commented pipeline file that runs as it stands. */
export function pipelineText(profile: Profile, { name, schema, outputFolder }: Surroundings): string {
  const steps = stepsOf(profile);
  const tables = [...profile.files.filter(({ columns }) => columns.length > 0), ...steps].map((each) => each.name);
  const written = [
    ...tables.filter((table) => !steps.some(({ inputs }) => inputs.includes(table))),
    ...steps.flatMap((step) => (step.part ? [`${step.name}.${step.part}`] : [])),
    ...profile.files.flatMap((file) => (file.rejects ? [`${file.name}.rejects`] : [])),
  ];
  const sections = [
    [
      comment(`yaml-language-server: $schema=${schema}`),
      comment("Written by onefold init. Edit it, try it with onefold check, and run it with onefold run."),
      entry("name", name),
    ],
    [
      comment("A declared column must be there, and a value that is not of its type fails the run."),
      ...block(
        "sources",
        profile.files.flatMap((file) => sourceLines(file, profile)),
      ),
    ],
    steps.length > 0
      ? block(
          "steps",
          steps.flatMap((step) => [comment(step.comment), ...block(step.name, step.lines)]),
        )
      : [],
    written.length === 0
      ? []
      : block(
          "outputs",
          written.map((from) => `- ${stringify({ from, file: `${outputFolder}/${from}.csv` }, ONE_LINE).trim()}`),
        ),
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n")}\n`;
}
