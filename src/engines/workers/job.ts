import type { Task } from "../../matching/task.js";

/** One task, as each thread is told of it. */
export interface Job {
  readonly id: number;
  readonly task: string;
  readonly input: unknown;
  readonly parts: number;
  /** The next part that no thread has claimed. */
  readonly next: Int32Array;
}

export type Reply = { readonly id: number } & (
  | { readonly part: number; readonly output: unknown }
  | { readonly error: unknown }
);

/** Claims and runs one part after another, until none is left. A thread that comes late pays nothing to start. */
export function* takeParts<Input, Output>(
  task: Task<Input, Output>,
  job: Job,
): Generator<[part: number, output: Output]> {
  let runPart: ((part: number) => Output) | undefined;
  for (let part = Atomics.add(job.next, 0, 1); part < job.parts; part = Atomics.add(job.next, 0, 1)) {
    runPart ??= task.start(job.input as Input);
    yield [part, runPart(part)];
  }
}
