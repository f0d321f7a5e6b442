import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import * as library from "../../src/index.js";
import { makeProject } from "../support/project.js";
import { FIELDS, MARA, roster } from "./club.js";

const root = resolve(import.meta.dirname, "../..");
const page = readFileSync(resolve(root, "docs/library.md"), "utf8");
const examples = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);

test("the examples compile under strict TypeScript against the built package, and print what they say", () => {
  const { folder, path } = makeProject({
    ...Object.fromEntries(examples.map((code, at) => [`example-${at}.mts`, code])),
    "tsconfig.json": {
      compilerOptions: {
        strict: true,
        module: "nodenext",
        target: "es2023",
        types: ["node"],
        typeRoots: [resolve(root, "node_modules/@types")],
        skipLibCheck: true,
      },
    },
    "crm.csv": roster(`1,${MARA},`, `2,${MARA},`),
    "onefold.yaml": {
      sources: { crm: { file: "crm.csv", key: "id" } },
      steps: { people: { resolve: { from: "crm", fields: FIELDS } } },
    },
  });
  mkdirSync(path("node_modules"));
  symlinkSync(root, path("node_modules/onefold"), "junction");
  const node = (file) => execFileSync(process.execPath, [file], { cwd: folder, encoding: "utf8" });

  expect(node(resolve(root, "node_modules/typescript/bin/tsc"))).toBe("");
  expect(examples.length).toBeGreaterThan(0);
  for (const [at, code] of examples.entries()) {
    const promised = [...code.matchAll(/console\.log.*; \/\/ (.*)/g)].map(([, line]) => line);
    expect(node(`example-${at}.mjs`).trimEnd().split("\n")).toEqual(promised);
  }
});

test("every export and every method of a project is on the page", async () => {
  const project = await library.openProject({ state: "unused", sources: {} });
  const methods = Object.keys(project).filter((name) => typeof project[name] === "function");
  const names = [...Object.keys(library), ...methods];
  expect(names.filter((name) => !new RegExp(`\`${name}[(\`]`).test(page))).toEqual([]);
});
