import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../src/core/package-file.js";
import { workFolder } from "./folders.js";

/** One whole process to time. */
export interface Contender {
  readonly name: string;
  readonly command: readonly string[];
  readonly cwd?: string;
  /** Runs before each timing, outside it. */
  readonly prepare?: () => void;
}

export interface Measured {
  readonly name: string;
  /** Medians. `cores` is CPU time over wall time. */
  readonly seconds: number;
  readonly cores: number;
  readonly peakMegabytes: number;
  /** What the last run printed. */
  readonly stdout: string;
}

export const onefold = (...args: string[]): string[] => [process.execPath, packageFile("dist/cli.js"), ...args];

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

function timeOnce({ name, command, cwd, prepare }: Contender): Measured {
  prepare?.();
  const report = join(workFolder(), `time-${process.pid}.txt`);
  const started = performance.now();
  const result = spawnSync("/usr/bin/time", ["-o", report, "-f", "%U %S %M", ...command], {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - started) / 1000;
  if (result.error) throw new Error(`The benchmarks need GNU time at /usr/bin/time: ${result.error.message}`);
  if (result.status !== 0) throw new Error(`${name} failed:\n${result.stderr}`);
  const [user, system, kilobytes] = readFileSync(report, "utf8").split(" ").map(Number);
  rmSync(report);
  return { name, seconds, cores: (user + system) / seconds, peakMegabytes: kilobytes / 1024, stdout: result.stdout };
}

/** Times the contenders in turn, round after round, so that a busy moment costs them all alike. */
export function race(contenders: readonly Contender[], rounds: number = Number(process.env.ROUNDS ?? 3)): Measured[] {
  const timings = Array.from({ length: rounds }, () => contenders.map(timeOnce));
  return contenders.map((_, at) => {
    const runs = timings.map((round) => round[at]);
    const median = (figure: "seconds" | "cores" | "peakMegabytes"): number =>
      percentile(
        runs.map((run) => run[figure]),
        0.5,
      );
    return {
      ...runs[rounds - 1],
      seconds: median("seconds"),
      cores: median("cores"),
      peakMegabytes: median("peakMegabytes"),
    };
  });
}
