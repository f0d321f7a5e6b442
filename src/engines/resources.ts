import { readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";

/** What one run may use of the machine. */
export interface Resources {
  readonly threads: number;
  readonly memoryBytes: number;
}

/** The cores that a container's CPU quota allows, which Node 20 does not take into account. */
function coreQuota(): number {
  try {
    const [quota, period] = readFileSync("/sys/fs/cgroup/cpu.max", "utf8").split(" ").map(Number);
    return Math.ceil(quota / period) || Number.POSITIVE_INFINITY;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

export function resourcesOf({ threads, memoryBytes }: Partial<Resources> = {}): Resources {
  return {
    threads: threads ?? Math.min(availableParallelism(), coreQuota()),
    memoryBytes: memoryBytes ?? Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY),
  };
}
