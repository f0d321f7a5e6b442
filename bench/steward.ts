// Times what a steward, an auditor and a calling program wait for, on one large run.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatCount } from "../src/core/words.js";
import { type LookupRecord, openProject, type Pipeline, type Project } from "../src/index.js";
import { freshFolder } from "./support/folders.js";
import { onefold, percentile, race } from "./support/measure.js";
import { sizesOr } from "./support/peers.js";
import { PEOPLE_FIELDS, peopleWorkload } from "./support/people.js";
import { figuresOf, printTable } from "./support/report.js";

const LOOKUPS = 2000;
const CALLS = 30;
/** The queue is timed again with this many decisions awaiting the next run. */
const BACKLOG = 1000;

async function timeCalls(
  name: string,
  calls: number,
  call: (at: number) => Promise<unknown>,
): Promise<Record<string, string>> {
  const times: number[] = [];
  for (let at = 0; at < calls; at++) {
    const started = performance.now();
    await call(at);
    times.push(performance.now() - started);
  }
  const milliseconds = (share: number): string => percentile(times, share).toFixed(1);
  return {
    "": name,
    Calls: formatCount(calls),
    "Median ms": milliseconds(0.5),
    "99th percentile ms": milliseconds(0.99),
  };
}

/** Records from all through the file, each with a letter dropped from its family name. */
function misspeltRecords(file: string): LookupRecord[] {
  const [header, ...lines] = readFileSync(file, "utf8").trimEnd().split("\n");
  return Array.from({ length: LOOKUPS }, (_, at) => {
    const cells = lines[Math.floor((at * lines.length) / LOOKUPS)].split(",");
    const record = Object.fromEntries(header.split(",").map((column, place) => [column, cells[place]]));
    return { ...record, last_name: record.last_name.slice(0, -1) };
  });
}

async function timeProject(
  project: Project,
  probes: readonly LookupRecord[],
  size: number,
): Promise<Record<string, string>[]> {
  const probe = (at: number): LookupRecord => probes[(at * 61) % probes.length];
  const name = (at: number): string => `records:${probe(at).id}`;
  const lines = [
    await timeCalls("warm, once a run", 1, () =>
      Promise.all([project.warm(), project.lookup(probes[0]), project.lookup(probes[1])]),
    ),
  ];
  const { total } = await project.review({ limit: 0 });
  const page = (at: number): Promise<unknown> => project.review({ offset: Math.floor((at * total) / CALLS) });
  const calls: [string, number, (at: number) => Promise<unknown>][] = [
    ["lookup", LOOKUPS, (at) => project.lookup(probes[at])],
    ["runs", CALLS, () => project.runs()],
    [
      "show, any page",
      CALLS,
      (at) => project.show("people", { offset: Math.floor((at * size) / CALLS / 2), limit: 50 }),
    ],
    [`review, any page of ${formatCount(total)} pairs`, CALLS, page],
    ["search for a name", CALLS, (at) => project.search(`${probe(at).first_name} ${probe(at).last_name}`)],
    ["search for one letter", CALLS, (at) => project.search("aeiou"[at % 5])],
    ["explain an entity", CALLS, (at) => project.explain(name(at))],
    ["explain a pair", CALLS, (at) => project.explainPair(name(at), name(at + 1))],
    ["model, the first time", 1, () => project.model()],
    ["decide", BACKLOG, (at) => project.decide("different", name(2 * at), name(2 * at + 1))],
    ["merge", CALLS, (at) => project.merge(name(2 * at), name(2 * at + 2 * CALLS))],
    [
      `decide and review, ${formatCount(BACKLOG)} decisions later`,
      CALLS,
      (at) => project.decide("different", name(4 * CALLS + 2 * at), name(8 * CALLS + 2 * at)).then(() => page(at)),
    ],
    ["decisions", CALLS, () => project.decisions()],
  ];
  for (const [title, count, call] of calls) lines.push(await timeCalls(title, count, call));
  return lines;
}

for (const size of sizesOr(1_000_000)) {
  const data = peopleWorkload(size);
  const folder = freshFolder("steward");
  const pipeline: Pipeline = {
    sources: { records: { file: join(data, "records.csv"), key: "id" } },
    steps: { people: { resolve: { from: "records", fields: PEOPLE_FIELDS } } },
  };
  writeFileSync(join(folder, "onefold.yaml"), JSON.stringify(pipeline));
  race([{ name: "run", command: onefold("run"), cwd: folder }], 1);

  const probes = misspeltRecords(join(data, "records.csv"));
  const project = await openProject(join(folder, "onefold.yaml"));
  const [{ entityId }] = (await project.search("a", { offset: 100 })).entities;
  await project.close();
  const commands = [
    ["explain", entityId],
    ["explain", "records:1", `records:${size}`],
    ["lookup", ...Object.entries(probes[1]).map(([column, value]) => `${column}=${value}`)],
    ["evaluate", "--truth", join(data, "truth.csv")],
  ];
  const titles = ["explain an entity", "explain a pair", "lookup", "evaluate"];
  const processes = race(commands.map((words, at) => ({ name: titles[at], command: onefold(...words), cwd: folder })));
  printTable(`Commands on a run of ${formatCount(size)} records, as whole processes`, processes.map(figuresOf));

  const fresh = await openProject(join(folder, "onefold.yaml"));
  printTable(`An open project on a run of ${formatCount(size)} records`, await timeProject(fresh, probes, size));
  await fresh.close();
  rmSync(folder, { recursive: true });
}
