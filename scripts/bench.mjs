// Runs the benchmarks named on the command line, or the two against peers. Further arguments go to each benchmark.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { buildSync } from "esbuild";

const known = readdirSync("bench").flatMap((file) => (file.endsWith(".ts") ? [file.slice(0, -".ts".length)] : []));
const words = process.argv.slice(2);
const named = words.includes("all") ? known : known.filter((name) => words.includes(name));
const rest = words.filter((word) => word !== "all" && !known.includes(word));
if (named.length === 0 && rest.length > 0) {
  console.error(`Name a benchmark: all, ${known.join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`);
for (const name of named.length > 0 ? named : ["dedupe", "enrich"]) {
  const outfile = `.bench/scripts/${name}.mjs`;
  buildSync({
    entryPoints: [`bench/${name}.ts`],
    outfile,
    bundle: true,
    packages: "external",
    format: "esm",
    platform: "node",
  });
  const { status } = spawnSync(process.execPath, ["--max-old-space-size=8192", outfile, ...rest], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
