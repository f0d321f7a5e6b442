// Bundles the command, the library and the worker into dist/.
import { existsSync, rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });

const worker = "src/engines/workers/worker.ts";
await build({
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts", ...(existsSync(worker) && { worker }) },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: ["@duckdb/node-bindings", "libsql", "pg-native"],
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
  logLevel: "warning",
});
