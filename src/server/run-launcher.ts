import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { messageOf, OnefoldError } from "../core/errors.js";
import { packageFile } from "../core/package-file.js";
import type { Summary } from "../core/summary.js";

/** Runs the pipeline through the `run` command in a process of its own, so that a run never stalls the server. */
export class RunLauncher {
  readonly #file: string;
  #child?: ChildProcess;
  #ended: Promise<void> = Promise.resolve();
  #failure?: { readonly message: string; readonly at: string };

  constructor(pipelineFile: string) {
    this.#file = resolve(pipelineFile);
  }

  get active(): boolean {
    return this.#child !== undefined;
  }

  /** Why the last run started here did not reach the history, as when the pipeline file is wrong. A later run clears it. */
  failureAfter(latest: Summary | null): string | null {
    return this.#failure && this.#failure.at > (latest?.startedAt ?? "") ? this.#failure.message : null;
  }

  start(): void {
    if (this.active) throw new OnefoldError("busy", "A run is already in progress.");
    const command = [packageFile("dist/cli.js"), "run", this.#file, "--json", "--quiet"];
    const child = spawn(process.execPath, command, { stdio: ["ignore", "pipe", "ignore"] });
    this.#child = child;
    this.#failure = undefined;
    this.#ended = unrecordedFailure(child)
      .catch(messageOf)
      .then((message) => {
        if (message) this.#failure = { message, at: new Date().toISOString() };
        this.#child = undefined;
      });
  }

  /** Cancels a run in progress, and waits until it has cleaned up. */
  async close(): Promise<void> {
    this.#child?.kill();
    await this.#ended;
  }
}

async function unrecordedFailure(child: ChildProcess): Promise<string | undefined> {
  const [printed, [status, signal]] = await Promise.all([
    text(child.stdout as NodeJS.ReadableStream),
    once(child, "close"),
  ]);
  if (printed === "") return `The run ended unexpectedly (${signal ?? `exit status ${status}`}).`;
  const { run, error }: Summary = JSON.parse(printed);
  return run === undefined ? error?.message : undefined;
}
