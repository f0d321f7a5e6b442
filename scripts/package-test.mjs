// Installs the packed package outside the checkout, and uses it there as a new user would.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const folder = mkdtempSync(join(tmpdir(), "onefold-package-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const inFolder = (program, ...args) =>
  execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
const command = join(folder, "node_modules/.bin/onefold");
const summaryOf = (...args) => JSON.parse(inFolder(command, ...args, "--json", "--quiet"));

const { name, version, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
execFileSync("npm", ["pack", "--silent", "--pack-destination", folder], { stdio: "inherit" });
writeFileSync(join(folder, "package.json"), '{ "type": "module", "private": true }');
inFolder(
  "npm",
  "install",
  "--silent",
  "--prefer-offline",
  `./${name}-${version}.tgz`,
  `@types/node@${devDependencies["@types/node"]}`,
);

assert.ok(summaryOf("demo", "demo").tables.customers.merged > 0);
console.log("ok: the demo");

// Enough records for the matcher to start its worker threads. Each person is there twice.
const PEOPLE = 30_000;
const word = (number) =>
  (number * 2_654_435_761)
    .toString(26)
    .replace(/\d/g, (digit) => "qrstuvwxyz"[digit])
    .slice(-7);
const lines = Array.from({ length: PEOPLE * 2 }, (_, row) => {
  const person = 1 + (row % PEOPLE);
  return `${row},${word(person)},${word(person + PEOPLE)},${word(person * 3)}@example.com,${2_002_000_000 + person * 7919}`;
});
writeFileSync(join(folder, "people.csv"), ["id,first_name,last_name,email,phone", ...lines].join("\n"));
assert.equal(
  summaryOf("dedupe", "people.csv", "--key", "id", "--threads", "2", "-o", "golden.xlsx").tables.entities.rows,
  PEOPLE,
);
console.log("ok: a dedupe on two threads");

const server = spawn(command, ["ui", "--port", "0"], {
  cwd: join(folder, "demo"),
  stdio: ["ignore", "pipe", "ignore"],
});
try {
  const [printed] = await once(server.stdout, "data", { signal: AbortSignal.timeout(60_000) });
  const link = new URL(String(printed).trim());
  const headers = { authorization: `Bearer ${new URLSearchParams(link.hash.slice(1)).get("token")}` };
  const script = /src="([^"]+\.js)"/.exec(await (await fetch(link)).text())[1];
  const answers = await Promise.all([
    fetch(new URL(script, link)),
    fetch(new URL("/api/runs", link)),
    fetch(new URL("/api/runs", link), { headers }),
  ]);
  assert.deepEqual(
    answers.map(({ status }) => status),
    [200, 401, 200],
  );
} finally {
  server.kill();
}
console.log("ok: the dashboard");

writeFileSync(
  join(folder, "use.ts"),
  `import { openProject, type Pipeline, run } from "onefold";
  const pipeline: Pipeline = { sources: { a: { text: "n\\n7", columns: { n: "integer" } } }, outputs: [{ from: "a", rows: true }] };
  // @ts-expect-error The types refuse a mistyped key.
  const mistyped: Pipeline = { sources: { a: { fiel: "a.csv" } } };
  const project = await openProject("demo/onefold.yaml");
  console.log((await run(pipeline)).rows.a[0].n, (await project.explain("crm:1")).kind);
  await project.close();`,
);
inFolder(
  process.execPath,
  resolve("node_modules/typescript/bin/tsc"),
  "use.ts",
  "--strict",
  "--module",
  "nodenext",
  "--target",
  "es2022",
  "--types",
  "node",
);
assert.match(inFolder(process.execPath, "use.js"), /7.* entity/);
console.log("ok: the library, from strict TypeScript");
