import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { onTestFinished } from "vitest";
import { CLI } from "./project.js";

const PRELOAD = new URL("signal-at.mjs", import.meta.url).href;

/** Starts the built command, with a temporary folder of its own at tmp/. With `at`, it gets `signal` at that moment. */
export function startCommand(project, args, { at, signal = "SIGKILL", through = [] } = {}) {
  mkdirSync(project.path("tmp"), { recursive: true });
  const env = { ...process.env, TMPDIR: project.path("tmp"), SIGNAL_AT: at, SIGNAL: signal };
  const [program, ...words] = [...through, process.execPath, ...(at ? ["--import", PRELOAD] : []), CLI, ...args];
  const child = spawn(program, words, { cwd: project.folder, env, stdio: ["ignore", "ignore", "pipe"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const ended = new Promise((done) => child.on("close", (status, killedBy) => done({ status, killedBy, stderr })));
  /** Waits until stderr matches. */
  const says = (pattern) =>
    new Promise((done, fail) => {
      const look = () => pattern.test(stderr) && done();
      child.stderr.on("data", look);
      ended.then(() => fail(new Error(`ended without saying ${pattern}:\n${stderr}`)));
      look();
    });
  return { child, ended, says };
}
