// Builds dist/: the command, the library with its types, the matching worker and the dashboard.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { licenceNotices } from "./licence-notices.mjs";

/** Every run loads these, and one bundle loads far faster than their hundreds of files. */
const IN_COMMAND = ["@duckdb/node-api", "commander", "fastest-levenshtein", "yaml", "zod"];

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const forNode = { bundle: true, platform: "node", target: "node20.19", logLevel: "warning" };

const external = Object.keys(dependencies).filter((name) => !IN_COMMAND.includes(name));

/**
 * In a package of ES modules, esbuild takes whatever `require` returns for the default export, which is wrong for a
 * dependency that is an ES module itself. Imported through a module outside the package, both kinds come out right.
 */
const keepDefaultExports = {
  name: "keep-default-exports",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^(${external.join("|")})(/|$)`) }, ({ path, kind, namespace }) =>
      namespace === "file" && kind !== "require-call" ? { path, namespace: "dependency" } : undefined,
    );
    onLoad({ filter: /./, namespace: "dependency" }, ({ path }) => ({
      contents: `export * from "${path}"; export { default } from "${path}";`,
    }));
  },
};

async function buildCommand() {
  const { metafile } = await build({
    ...forNode,
    entryPoints: ["src/cli/main.ts"],
    outfile: "dist/command.cjs",
    external,
    plugins: [keepDefaultExports],
    // The launcher compiles this function as a script, where import() and import.meta do not exist.
    banner: { js: "(function (require, moduleUrl) {" },
    footer: { js: "})" },
    define: { "import.meta.url": "moduleUrl" },
    supported: { "dynamic-import": false },
    minifyWhitespace: true,
    lineLimit: 200,
    metafile: true,
  });
  writeFileSync("dist/command.licences.txt", licenceNotices(Object.keys(metafile.inputs)));
  const hash = createHash("sha256").update(readFileSync("dist/command.cjs")).digest("hex").slice(0, 16);
  await build({
    ...forNode,
    entryPoints: { cli: "src/cli/launch.ts" },
    outdir: "dist",
    format: "esm",
    define: { BUNDLE_HASH: JSON.stringify(hash) },
  });
}

function buildLibrary() {
  return build({
    ...forNode,
    entryPoints: { index: "src/index.ts", worker: "src/engines/workers/worker.ts" },
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    splitting: true,
    format: "esm",
    packages: "external",
  });
}

/** What Spark's executors run. They have no packages, so it is one file. */
async function buildExecutor() {
  const { metafile } = await build({
    ...forNode,
    entryPoints: ["src/engines/spark/executor/main.ts"],
    outfile: "dist/executor.cjs",
    minifyWhitespace: true,
    metafile: true,
  });
  writeFileSync("dist/executor.licences.txt", licenceNotices(Object.keys(metafile.inputs)));
}

/** The pipeline's JSON Schema, with which editors complete and check the file. */
async function buildSchema() {
  const contents = `import { toJSONSchema } from "zod";
    import { pipelineSchema } from "./src/core/pipeline/schema.ts";
    export default toJSONSchema(pipelineSchema, { io: "input", target: "draft-7", unrepresentable: "any" });`;
  const { outputFiles } = await build({
    ...forNode,
    stdin: { contents, resolveDir: "." },
    format: "esm",
    write: false,
  });
  const { default: schema } = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`
  );
  writeFileSync("dist/pipeline.schema.json", JSON.stringify({ title: "Onefold pipeline", ...schema }));
}

function buildTypes() {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--emitDeclarationOnly", "--noCheck"], {
    stdio: "inherit",
  });
}

async function buildDashboard() {
  const vite = await import("vite");
  await vite.build({ root: "web" });
}

rmSync("dist", { recursive: true, force: true });
await Promise.all([buildCommand(), buildLibrary(), buildExecutor()]);
await buildSchema();
buildTypes();
// `npm run build -- --no-web` saves its time, for work that does not need the dashboard.
if (!process.argv.includes("--no-web")) await buildDashboard();
