import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { packageFile } from "../../core/package-file.js";
import type { Task, Workers } from "../../matching/task.js";
import { collectGarbage } from "./garbage.js";
import { type Job, type Reply, takeParts } from "./job.js";

/** A thread takes as long to start and warm up as it saves on this many records. */
const RECORDS_PER_THREAD = 70_000;

/** Worker threads that share each task with the calling thread. */
export class WorkerPool implements Workers {
  private readonly workers: Worker[];
  private readonly running = new Map<number, (reply: Reply) => void>();
  private jobs = 0;

  constructor(readonly threads: number) {
    this.workers = Array.from({ length: threads - 1 }, () =>
      new Worker(packageFile("dist/worker.js"))
        .on("message", (reply: Reply) => this.running.get(reply.id)?.(reply))
        .on("error", (error) => {
          for (const [id, receive] of this.running) receive({ id, error });
        }),
    );
  }

  async run<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    parts: number,
    signal?: AbortSignal,
  ): Promise<Output[]> {
    signal?.throwIfAborted();
    const job: Job = { id: this.jobs++, task: task.name, input, parts, next: new Int32Array(new SharedArrayBuffer(4)) };
    const outputs = new Array<Output>(parts);
    let waiting = parts;
    let failure: { error: unknown } | undefined;
    let wake = (): void => {};
    const receive = (reply: Reply): void => {
      if ("error" in reply) failure = reply;
      else outputs[reply.part] = reply.output as Output;
      waiting--;
      wake();
    };
    this.running.set(job.id, receive);
    try {
      if (parts > 1) for (const worker of this.workers) worker.postMessage(job);
      if (task.followsGarbage) await collectGarbage();
      for (const [part, output] of takeParts(task, job)) {
        receive({ id: job.id, part, output });
        // Lets signals, the progress display and the workers' replies through.
        await setImmediate();
        signal?.throwIfAborted();
        if (failure) break;
      }
      while (waiting > 0 && !failure) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      if (failure) throw failure.error;
      return outputs;
    } finally {
      Atomics.store(job.next, 0, parts);
      this.running.delete(job.id);
    }
  }

  /** Stops the threads, which frees all that they still hold. */
  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }
}

/** Starts as many of `threads` as `records` make worthwhile. Open it early: the threads boot while records are read. */
export function openWorkerPool(threads: number, records: number): WorkerPool {
  return new WorkerPool(Math.max(1, Math.min(threads, Math.floor(records / RECORDS_PER_THREAD))));
}
