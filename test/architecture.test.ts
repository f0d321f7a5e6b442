import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize, sep } from "node:path";
import { expect, test } from "vitest";

/** From the top. A file imports only from its own layer and those below it. Biome refuses cycles within one. */
const LAYERS = [
  "cli index.ts",
  "server",
  "app",
  "runner",
  "sources steps outputs",
  "tables",
  "store",
  "engines",
  "matching",
  "core",
];

const root = join(import.meta.dirname, "../src");
const layerOf = (file) => LAYERS.findIndex((layer) => layer.split(" ").includes(file.split(sep)[0]));

const imports = readdirSync(root, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) =>
    [...readFileSync(join(root, file), "utf8").matchAll(/(?:\bfrom |\bimport\()"([^"]+)"/g)].map(([, name]) => ({
      file,
      name,
      target: name.startsWith(".") ? normalize(join(dirname(file), name)) : undefined,
    })),
  );

test("imports point down the layers", () => {
  const inside = imports.filter(({ target }) => target && !target.startsWith(".."));
  expect(inside.length).toBeGreaterThan(500);
  expect(inside.filter(({ file, target }) => layerOf(file) < 0 || layerOf(target) < layerOf(file))).toEqual([]);
});

test("matching does no input or output, so that it runs on any thread or executor", () => {
  const reachesOut = /^node:(fs|net|https?|child_process|worker_threads)|duckdb|libsql/;
  expect(imports.filter(({ file, name }) => file.startsWith("matching") && reachesOut.test(name))).toEqual([]);
});
