// Resolves people and joins ten times as many transactions, on a cluster that it starts here and on the local engine.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../src/core/package-file.js";
import { formatCount } from "../src/core/words.js";
import type { Pipeline } from "../src/index.js";
import { freshFolder } from "./support/folders.js";
import { onefold, race } from "./support/measure.js";
import { enrichPipeline, ordersWorkload } from "./support/orders.js";
import { pairwiseScores } from "./support/pairwise.js";
import { sizesOr } from "./support/peers.js";
import { PEOPLE_FIELDS, peopleWorkload } from "./support/people.js";
import { printTable } from "./support/report.js";

const work = freshFolder("spark");
const cluster = join(work, "cluster");

function command(...words: string[]): void {
  execFileSync(process.execPath, [packageFile("scripts/spark-cluster.mjs"), ...words], {
    stdio: ["ignore", "ignore", "inherit"],
  });
}

/** What the cluster's tasks have written so far, by its event log. */
function bytesWritten(): { shuffled: number; staged: number } {
  const [log] = readdirSync(join(cluster, "events")).filter((name) => !name.startsWith("."));
  const events = readFileSync(join(cluster, "events", log), "latin1");
  const sum = (figure: string): number =>
    [...events.matchAll(new RegExp(`"${figure}":(\\d+)`, "g"))].reduce((total, [, bytes]) => total + Number(bytes), 0);
  return { shuffled: sum("Shuffle Bytes Written"), staged: sum("Bytes Written") };
}

/** Runs a pipeline that writes `out.csv` on each engine. `judge` gives more figures about that file. */
async function compare(
  title: string,
  records: number,
  pipeline: Pipeline,
  judge: (out: string) => Promise<object> = async () => ({}),
): Promise<void> {
  const { url, staging } = JSON.parse(readFileSync(join(cluster, "cluster.json"), "utf8"));
  const lines = [];
  for (const [name, engine] of Object.entries({ Local: undefined, Spark: { spark: { url, staging } } })) {
    const folder = freshFolder(`spark/${name}`);
    writeFileSync(join(folder, "onefold.yaml"), JSON.stringify({ ...pipeline, engine }));
    const before = bytesWritten();
    const [{ seconds, peakMegabytes }] = race([{ name, command: onefold("run"), cwd: folder }], 1);
    const after = bytesWritten();
    const perRecord = (kind: keyof typeof after): number | undefined =>
      engine && Math.round((after[kind] - before[kind]) / records);
    lines.push({
      "": name,
      Seconds: seconds.toFixed(1),
      "Client's peak MB": Math.round(peakMegabytes),
      "Shuffled, bytes a record": perRecord("shuffled"),
      "Staged, bytes a record": perRecord("staged"),
      "Output's checksum": execFileSync("cksum", [join(folder, "out.csv")], { encoding: "utf8" }).split(" ")[0],
      ...(await judge(join(folder, "out.csv"))),
    });
    rmSync(folder, { recursive: true });
  }
  printTable(title, lines);
}

command("start", cluster, "--large");
try {
  for (const size of sizesOr(1_000_000)) {
    const people = peopleWorkload(size);
    const resolving: Pipeline = {
      sources: { records: { file: join(people, "records.csv"), key: "id" } },
      steps: { people: { resolve: { from: "records", fields: PEOPLE_FIELDS } } },
      outputs: [
        { from: "people", file: "golden.csv" },
        { from: "people.members", file: "out.csv" },
      ],
    };
    await compare(`Resolve ${formatCount(size)} people`, size, resolving, (out) =>
      pairwiseScores(out, join(people, "truth.csv")),
    );
    await compare(
      `Enrich ${formatCount(10 * size)} transactions`,
      10 * size,
      enrichPipeline(ordersWorkload(10 * size)),
    );
  }
} finally {
  command("stop", cluster);
  rmSync(work, { recursive: true });
}
