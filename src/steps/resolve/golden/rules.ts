import type { SurvivalRule } from "../../../core/pipeline/step-schema.js";
import { quoteName } from "../../../core/sql.js";
import { type Column, findColumn, requireOrderable } from "../../../core/table.js";
import type { Dialect } from "../../../engines/engine.js";
import { VERDICT } from "../../../engines/matcher.js";
import type { Inputs } from "../read-inputs.js";
import { sourcesThrough } from "../routes.js";

/** How a rule picks among an entity's records that have a real value. Ties go to the most common value. */
export interface Choice {
  readonly rule: string;
  readonly by?: readonly string[];
  /** The record whose terms, compared in turn, are at this end wins. */
  readonly end: "least" | "greatest";
  readonly terms: readonly string[];
  /** Every distinct value is kept, in a list. */
  readonly keepsAll?: boolean;
}

interface RuleContext {
  readonly column: Column;
  /** What the rule was given: a column's name, or sources' names. */
  readonly by: readonly string[];
  readonly setting: string;
  readonly inputs: Inputs;
  readonly dialect: Dialect;
}

type RuleName<Rule = SurvivalRule> = Rule extends string ? Rule : keyof Rule;

const ordered = (column: Column, setting: string): string => quoteName(requireOrderable(column, setting).name);

const RULES: Record<RuleName, (context: RuleContext) => Omit<Choice, "rule" | "by">> = {
  mostCommon: () => ({ end: "least", terms: [] }),
  all: () => ({ end: "least", terms: [], keepsAll: true }),
  min: ({ column, setting }) => ({ end: "least", terms: [ordered(column, setting)] }),
  max: ({ column, setting }) => ({ end: "greatest", terms: [ordered(column, setting)] }),
  longest: ({ column, dialect }) => ({
    end: "greatest",
    terms: [`length(${dialect.asText(quoteName(column.name), column)})`],
  }),
  latest({ by: [name], setting, inputs }) {
    const time = ordered(findColumn(inputs.table.lineage, name) ?? inputs.column(name, setting), setting);
    return { end: "greatest", terms: [`${time} IS NOT NULL`, time] };
  },
  prefer({ by, setting, inputs }) {
    const preferred = by.flatMap((table) => sourcesThrough(table, inputs.routes, setting));
    const cases = preferred.map(
      (source, at) => `WHEN ${inputs.sources.findIndex(({ name }) => name === source)} THEN ${at}`,
    );
    return { end: "least", terms: [`CASE ${VERDICT.source} ${cases.join(" ")} ELSE ${preferred.length} END`] };
  },
};

export function choiceOf(written: SurvivalRule, context: Pick<RuleContext, "column" | "inputs" | "dialect">): Choice {
  const [rule, given] = typeof written === "string" ? [written] : Object.entries(written)[0];
  const by = given === undefined ? undefined : [given].flat();
  const setting = `survive.${context.column.name}`;
  return { rule, by, ...RULES[rule as RuleName]({ ...context, by: by ?? [], setting }) };
}
