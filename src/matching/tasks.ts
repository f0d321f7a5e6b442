import { keyTask, pairTask, uniqueTask } from "./blocking/candidates.js";
import { clusterTask } from "./cluster/cluster-records.js";
import { countTask } from "./model/count-values.js";
import { scoreTask } from "./model/score-pairs.js";
import { normalizeTask } from "./records/normalize-records.js";
import { codeTask } from "./resolve.js";
import type { Task } from "./task.js";

/** Every task that a worker thread may be asked to take part in. */
export const TASKS: readonly Task<never, unknown>[] = [
  normalizeTask,
  countTask,
  keyTask,
  pairTask,
  uniqueTask,
  scoreTask,
  clusterTask,
  codeTask,
];
