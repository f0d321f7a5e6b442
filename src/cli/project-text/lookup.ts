import type { LookupResult } from "../../app/project/results.js";
import { formatScore, plural } from "../../core/words.js";
import { paintData } from "../terminal.js";
import { evidenceSection } from "./evidence.js";
import { section, valuesLine } from "./layout.js";

function headline({ status, entityId, candidates, step, run }: LookupResult): string {
  const where = `in ${step}, as of run ${run}`;
  if (status === "known") return `${paintData("green", status)}: ${entityId} ${where}.`;
  if (status === "unknown") return `${paintData("bold", status)}: nothing fits well enough ${where}.`;
  return `${paintData("yellow", status)}: ${plural(candidates.length, "candidate")} ${where}, and none is certain.`;
}

export function lookupLines(result: LookupResult): string[] {
  const [best] = result.candidates;
  if (!best) return [headline(result)];
  const rows = result.candidates.map(({ entityId, score, record, values }) => [
    entityId,
    formatScore(score),
    record,
    valuesLine(values),
  ]);
  return [
    headline(result),
    ...section(result.status === "unknown" ? "Nearest" : "Candidates", rows, {
      header: ["entity", "score", "record", "values"],
      whole: [0, 2],
    }),
    ...evidenceSection("Evidence for the first", best.explanation, ["given", best.record]),
  ];
}
