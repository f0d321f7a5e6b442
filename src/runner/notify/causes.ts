import type { ErrorCode } from "../../core/errors.js";
import type { Finding, Summary } from "../../core/summary.js";
import { listed, plural } from "../../core/words.js";

// Messages quote values from the data, so whatever leaves the machine is worded here from names and counts alone.

const CAUSES: Readonly<Record<ErrorCode, string>> = {
  data: "The data failed a check",
  usage: "The pipeline's settings are wrong",
  io: "A source or destination is missing, unreachable or failing",
  busy: "An earlier run is still in progress",
  cancelled: "The run was cancelled",
  internal: "Onefold met a fault of its own",
};

export function findingLine({ code, table, count, samples }: Finding, { tables }: Summary): string {
  if (code === "rejects") return `${table}: ${plural(count, "row")} rejected`;
  if (code === "shrink") return `${table}: empty, or under half its last size`;
  if (code === "dropped") return `${table}: the column ${(samples[0] as { column: string }).column} is gone`;
  const broken = tables[table]?.contract?.filter((rule) => rule.code === code && !rule.passed) ?? [];
  const columns = [...new Set(broken.flatMap((rule) => rule.columns))];
  if (code.startsWith("min")) return `${table}: ${code} is not met`;
  return `${table}: ${code}${columns.length > 0 ? ` on ${listed(columns, 5)}` : ""} is broken by ${plural(count, "row")}`;
}

/** Why a run failed: the kind of cause and where, then a line for each violation. */
export function causeLines(summary: Summary): string[] {
  const failed = summary.tasks.flatMap(({ name, status }) => (status === "failed" ? [name] : []));
  const cause = CAUSES[summary.error?.code ?? "internal"];
  return [
    `${cause}${failed.length > 0 ? `, in ${listed(failed)}` : ""}.`,
    ...summary.violations.map((finding) => findingLine(finding, summary)),
  ];
}
