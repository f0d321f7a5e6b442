#!/usr/bin/env node
// Runs the bundled command with V8's code cache, which saves about a third of a small job's time.
// Node does this by itself only from version 22.

// An ES import of a built-in module would load every lazy part of it, such as the file streams.
const { mkdirSync, readFileSync, renameSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { dirname, join } = process.getBuiltinModule("node:path");
const { Script } = process.getBuiltinModule("node:vm");

/** Set by the build. V8 checks a cache against only the length of its source. */
declare const BUNDLE_HASH: string;

const bundle = join(import.meta.dirname, "command.cjs");
// A cache holds only the functions that had run when it was made, so each command has its own.
const command = /^[a-z]{1,12}$/.exec(process.argv[2] ?? "")?.[0] ?? "help";
const cachePath = join(import.meta.dirname, "cache", `${command}-${BUNDLE_HASH}-${process.version}`);

/** The cache only saves time, so an install that cannot be written to does without it. */
function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const cachedData = ifPossible(() => readFileSync(cachePath));
const script = new Script(readFileSync(bundle, "utf8"), { filename: bundle, cachedData });
if (!cachedData || script.cachedDataRejected) {
  process.on("exit", (status) => {
    if (status !== 0 || (command !== "help" && process.argv.includes("--help"))) return;
    ifPossible(() => {
      mkdirSync(dirname(cachePath), { recursive: true });
      writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData());
      renameSync(`${cachePath}.${process.pid}`, cachePath);
    });
  });
}
script.runInThisContext()(createRequire(bundle), import.meta.url);
