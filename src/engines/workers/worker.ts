import { parentPort } from "node:worker_threads";
import { TASKS } from "../../matching/tasks.js";
import { collectGarbage } from "./garbage.js";
import { type Job, type Reply, takeParts } from "./job.js";

function reply(message: Reply): void {
  parentPort?.postMessage(message);
}

parentPort?.on("message", async (job: Job) => {
  try {
    const task = TASKS.find(({ name }) => name === job.task);
    if (task === undefined) throw new Error(`No task is named ${job.task}.`);
    if (task.followsGarbage) await collectGarbage();
    for (const [part, output] of takeParts(task, job)) reply({ id: job.id, part, output });
  } catch (error) {
    reply({ id: job.id, error });
  }
});
