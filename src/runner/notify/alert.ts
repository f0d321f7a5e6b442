import { contractFindings, type Summary } from "../../core/summary.js";
import { causeLines, findingLine } from "./causes.js";

const MOST_LINES = 20;

/** Slack reads these three as markup, with which a column's name could call a whole channel. */
const escapeForSlack = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function warningLines(summary: Summary): string[] {
  const sources = summary.tasks.flatMap(({ name, kind }) => (kind === "source" ? [name] : []));
  return [
    ...contractFindings(summary.warnings, summary).map((finding) => findingLine(finding, summary)),
    ...sources
      .filter((name) => summary.tables[name]?.stale)
      .map((name) => `${name}: stale, read from its last good copy`),
  ];
}

function newsOf(summary: Summary, last?: Summary): { headline: string; lines: string[] } | undefined {
  if (summary.status === "failed") {
    const outcome = summary.committed
      ? "Some outputs may be new; the next run publishes the rest."
      : "Nothing was published.";
    // Without a store, a run cannot tell how far its publishing came.
    return { headline: "failed", lines: [...causeLines(summary), ...(summary.run === undefined ? [] : [outcome])] };
  }
  const warnings = warningLines(summary);
  if (last && last.status !== "succeeded") {
    const before = `Run ${last.run} ${last.status === "failed" ? "had failed" : "was cut off"}.`;
    return { headline: "recovered", lines: [before, ...warnings] };
  }
  return warnings.length > 0 ? { headline: "published with warnings", lines: warnings } : undefined;
}

/** The Slack message for a run that failed, warned or recovered. An ordinary run has none. */
export function alertFor(summary: Summary, last?: Summary): { text: string } | undefined {
  const news = newsOf(summary, last);
  if (!news) return undefined;
  const { pipeline, run, date } = summary;
  const which = [...(run === undefined ? [] : [`run ${run}`]), ...(date ? [`day ${date}`] : [])].join(", ");
  const lines = [
    `Onefold: ${pipeline} ${news.headline}${which && ` (${which})`}`,
    ...news.lines.slice(0, MOST_LINES),
    run === undefined ? "The details are in its log." : `For the details: onefold runs ${run}`,
  ];
  return { text: escapeForSlack(lines.join("\n")) };
}
