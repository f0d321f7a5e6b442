// Writes test/fixtures/store-format-N with the built package: a small project, its state, and what it answered.
// Run it after `npm run build`, and only for a store format that no release has written yet.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "libsql";
import { loadPipeline, openProject, run } from "../dist/index.js";

const PIPELINE = `name: choir
state: state
keepRuns: 2
sources:
  singers: { file: singers.csv, key: id }
steps:
  people:
    resolve:
      from: singers
      fields: { given: givenName, family: familyName, born: date, email: email }
      mustAgree: [card]
`;

const KEPT = [
  "1,Isaura,Penhallow,1974-05-11,isaura@example.org,",
  "2,Isaura,Penhalow,1974-05-11,isaura@example.org,",
  "3,Corwin,Adeyemi,1988-12-03,corwin@example.net,",
  "4,Corwin,Adeyemi,1988-12-03,corwin@example.net,",
  "5,Lotte,Brandvold,1996-02-17,lotte@example.com,",
  "6,Charlotte,Imrie,1969-09-25,imrie@example.com,",
  "7,Ravi,Tesfaye,1981-07-08,ravi@example.org,C-7",
  "8,Ravi,Tesfaye,1981-07-08,ravi@example.org,C-8",
];
const LEAVING = "9,Noor,Vasquez,2000-04-29,noor@example.net,";
const PROBE = { given: "Isaurra", family: "Penhallow", email: "isaura@example.org" };

const folder = mkdtempSync(join(tmpdir(), "onefold-fixture-"));
const path = (...parts) => join(folder, ...parts);

async function runOn(rows) {
  writeFileSync(path("singers.csv"), ["id,given,family,born,email,card", ...rows, ""].join("\n"));
  await run(await loadPipeline(path("onefold.yaml")));
}

/** Leaves a merged, a split and a retired id, a pair to review, a pruned run, and decisions in every state. */
async function liveThreeDays() {
  writeFileSync(path("onefold.yaml"), PIPELINE);
  await runOn([...KEPT, LEAVING]);
  const project = await openProject(path("onefold.yaml"));
  const by = "fixture";
  await project.decide("same", "singers:5", "singers:6", { by, note: "one person, renamed" });
  await project.split("singers:4", { by });
  await project.pin("singers:2", "family", { by });
  await project.decide("same", "singers:1", "singers:3", { by });
  await project.undo(4, { by });
  await runOn([...KEPT, LEAVING]);
  await runOn(KEPT);
  await project.decide("different", "singers:1", "singers:7", { by });

  const ids = [...new Set((await project.show("people.history", { limit: 100 })).rows.map((row) => row.entity_id))];
  const answers = {
    members: (await project.show("people.members")).rows,
    decisions: await project.decisions(),
    entities: Object.fromEntries(await Promise.all(ids.map(async (id) => [id, await project.explain(id)]))),
    probe: PROBE,
    lookup: await project.lookup(PROBE),
  };
  await project.close();
  return answers;
}

/** Copies the database as one file, without the paths that only serve to skip an unchanged rerun. */
function copyDatabase(database, target) {
  database.exec("UPDATE runs SET fingerprint = NULL");
  database.prepare("VACUUM INTO ?").run([target]);
}

const answers = await liveThreeDays();
const database = new Database(path("state", "store.db"));
const target = `test/fixtures/store-format-${database.prepare("PRAGMA user_version").get().user_version}`;
rmSync(target, { recursive: true, force: true });
// The state folder's own .gitignore would keep the fixture out of the repository.
cpSync(folder, target, {
  recursive: true,
  filter: (file) => !/(\.gitignore|\.lock|store\.db.*|temporary\.jsonl)$/.test(file),
});
copyDatabase(database, join(target, "state", "store.db"));
database.close();
rmSync(folder, { recursive: true });
writeFileSync(join(target, "answers.json"), `${JSON.stringify(answers)}\n`);

for (const entry of readdirSync(target, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
  const bytes = readFileSync(join(entry.parentPath, entry.name));
  if (bytes.includes(tmpdir()) || bytes.includes(process.cwd())) throw new Error(`${entry.name} holds a local path.`);
}
console.log(`Wrote ${target}`);
