/**
 * A heavy phase, split into numbered parts that any thread may take. `start` runs once on each thread that takes
 * part. Input and output are cloned between threads, so their large arrays must be shared ones.
 */
export interface Task<Input, Output> {
  readonly name: string;
  readonly start: (input: Input) => (part: number) => Output;
  /** The phases before it leave large arrays behind, which are best freed first. */
  readonly followsGarbage: boolean;
}

export function defineTask<Input, Output>(
  name: string,
  start: Task<Input, Output>["start"],
  { followsGarbage = false } = {},
): Task<Input, Output> {
  return { name, start, followsGarbage };
}

/** Runs the heavy phases. `openWorkerPool` in engines/workers gives one with threads. */
export interface Workers {
  readonly threads: number;
  /** The output of each part, in order. */
  run<Input, Output>(task: Task<Input, Output>, input: Input, parts: number, signal?: AbortSignal): Promise<Output[]>;
}

export function runHere<Input, Output>(task: Task<Input, Output>, input: Input, parts: number): Output[] {
  const runPart = task.start(input);
  return Array.from({ length: parts }, (_, part) => runPart(part));
}

export const NO_WORKERS: Workers = {
  threads: 1,
  async run(task, input, parts, signal) {
    signal?.throwIfAborted();
    return runHere(task, input, parts);
  },
};

/** `count` items in `parts` runs of `size`. */
export interface Ranges {
  readonly count: number;
  readonly size: number;
  readonly parts: number;
}

export function splitIntoRanges(count: number): Ranges {
  const size = Math.max(2048, Math.ceil(count / 48));
  return { count, size, parts: Math.ceil(count / size) };
}

export function rangeOf({ count, size }: Ranges, part: number): [start: number, end: number] {
  return [part * size, Math.min(count, (part + 1) * size)];
}

/** Runs a task for one job, on its workers and under its signal. */
export type Run = <Input, Output>(task: Task<Input, Output>, input: Input, parts: number) => Promise<Output[]>;
