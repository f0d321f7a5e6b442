import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { loadPipeline, OnefoldError, run } from "../../src/index.js";

export const CLI = resolve(import.meta.dirname, "../../dist/cli.js");

/** For a test whose own SQL differs between the engines. */
export const isOnSpark = process.env.TEST_ENGINE === "spark";

export const csv = (...lines) => lines.map((line) => `${line}\n`).join("");
export const pluck = (rows, name) => rows.map((row) => row[name]);

/** The error that a run was expected to fail with. */
export async function failure(running) {
  const outcome = await running.then(
    () => new Error("expected a failure, but it succeeded"),
    (error) => error,
  );
  if (outcome instanceof OnefoldError) return outcome;
  throw outcome;
}

/** A folder of files that lasts for one test. An object is saved as JSON, which YAML also reads. */
export function makeProject(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "onefold-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const project = {
    folder,
    path,
    exists: (name) => existsSync(path(name)),
    read: (name) => readFileSync(path(name), "utf8"),
    readLines: (name) => JSON.parse(`[${project.read(name).trim().replaceAll("\n", ",")}]`),
    save(more) {
      for (const [name, content] of Object.entries(more)) {
        const isRaw = typeof content === "string" || content instanceof Uint8Array;
        mkdirSync(dirname(path(name)), { recursive: true });
        writeFileSync(path(name), isRaw ? content : JSON.stringify(content));
      }
    },
    /** Runs onefold.yaml in this process, with state. */
    run: async (options = {}) => run(await loadPipeline(path("onefold.yaml")), options),
    /** Runs a pipeline object in this folder, without state unless it sets one. */
    runObject: (pipeline, options = {}) => run({ folder, ...pipeline }, options),
    /** Runs the built command. */
    cli: (args, env = {}) =>
      new Promise((done) => {
        const options = { cwd: folder, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
        execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
          done({ status: error?.code ?? 0, stdout, stderr }),
        );
      }),
  };
  project.save(files);
  return project;
}
