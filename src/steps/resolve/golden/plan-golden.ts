import type { FieldKind } from "../../../core/field-kinds.js";
import type { ResolveSpec } from "../../../core/pipeline/step-schema.js";
import { quoteName } from "../../../core/sql.js";
import type { Column } from "../../../core/table.js";
import type { Dialect } from "../../../engines/engine.js";
import { type Ballot, VERDICT } from "../../../engines/matcher.js";
import { columnGroups, type MatchSettings, usedColumns } from "../../../matching/index.js";
import type { Inputs } from "../read-inputs.js";
import { type Choice, choiceOf } from "./rules.js";

/** A column as it stands in a vote. */
export interface Voter {
  readonly column: Column;
  readonly kind?: FieldKind;
  /** SQL for what `VERDICT` calls by these names. */
  readonly place: string;
  readonly rivals?: string;
}

/** How one golden value is chosen. */
export interface Survivor extends Voter {
  readonly choice: Choice;
  /** The columns that come from one record with this one, itself included. */
  readonly together: readonly Voter[];
  /** The column among those whose rule picks the record. */
  readonly leader: Voter;
}

export interface GoldenPlan {
  readonly survivors: readonly Survivor[];
  readonly ballots: readonly Ballot[];
}

/** What stands for no value in a column that the matcher does not look at. */
const NO_VALUE = ["", "-", "--", "?", "n/a", "null", "unknown", "tbd"];

function normalized(column: Column, dialect: Dialect): string {
  const value = quoteName(column.name);
  if (column.type !== "text") return dialect.asText(value, column);
  const folded = `lower(${dialect.trim(value)})`;
  return `CASE WHEN ${folded} NOT IN (${NO_VALUE.map(dialect.literal).join(", ")}) THEN ${folded} END`;
}

export function planGolden(spec: ResolveSpec, inputs: Inputs, settings: MatchSettings, dialect: Dialect): GoldenPlan {
  const choices = new Map(
    Object.entries(spec.survive ?? {}).map(([name, rule]) => {
      const column = inputs.column(name, "survive");
      return [column, choiceOf(rule, { column, inputs, dialect })];
    }),
  );
  const compared = usedColumns(settings);
  // Two systems' keys can only agree by chance, so a key is not put to the vote: the first record's stands.
  const isMereKey = (column: Column): boolean =>
    [...inputs.keyColumns, ...inputs.surrogates].includes(column.name) &&
    !compared.includes(column.name) &&
    !choices.has(column);

  const ballots: Ballot[] = [];
  const voters = inputs.table.columns.map((column): Voter => {
    if (isMereKey(column)) return { column, place: `CASE WHEN ${quoteName(column.name)} IS NULL THEN 0 ELSE 1 END` };
    const kind = inputs.fields.find((field) => field.column === column.name)?.kind;
    const at = ballots.length;
    ballots.push(compared.includes(column.name) ? { column } : { column, normalized: normalized(column, dialect) });
    return { column, kind, place: VERDICT.place(at), rivals: column.type === "text" ? VERDICT.rivals(at) : undefined };
  });

  const groups = columnGroups(inputs.fields).map((names) => voters.filter(({ column }) => names.includes(column.name)));
  const survivors = voters.map((voter): Survivor => {
    const picksOne = ({ column }: Voter): boolean => !choices.get(column)?.keepsAll;
    const group = picksOne(voter) ? groups.find((each) => each.includes(voter))?.filter(picksOne) : undefined;
    const together = group ?? [voter];
    const leader = [voter, ...together].find(({ column }) => choices.has(column)) ?? voter;
    const choice = choices.get(leader.column) ?? choiceOf("mostCommon", { column: voter.column, inputs, dialect });
    return { ...voter, choice, together, leader };
  });
  return { survivors, ballots };
}
