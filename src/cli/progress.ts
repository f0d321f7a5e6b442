import type { Task } from "../core/summary.js";
import { formatDuration, plural } from "../core/words.js";
import { isInteractive, paint, tell } from "./terminal.js";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 80;
const CLEAR_LINE = "\r\x1b[2K";

export interface Progress {
  onTask(task: Task): void;
  stop(): void;
}

function endLine({ name, status, rows = 0, durationMs = 0 }: Task): string {
  if (status === "failed") return `${paint("red", "failed")} ${name}`;
  return `${paint("green", "done")}   ${name} ${paint("dim", `(${plural(rows, "row")}, ${formatDuration(durationMs)})`)}`;
}

/** A line for each task that ends. On a terminal, a live line under them shows the tasks still running. */
export function showProgress(): Progress {
  if (!isInteractive) {
    return {
      onTask: (task) => tell(task.status === "running" ? `start  ${task.name}` : endLine(task)),
      stop: () => {},
    };
  }
  const running = new Set<string>();
  const started = Date.now();
  const draw = (): void => {
    const elapsed = Date.now() - started;
    const line = `${SPINNER[Math.floor(elapsed / FRAME_MS) % SPINNER.length]} ${formatDuration(elapsed)}  ${[...running].join(", ")}`;
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  };
  const timer = setInterval(draw, FRAME_MS).unref();
  return {
    onTask(task): void {
      if (task.status === "running") running.add(task.name);
      else if (running.delete(task.name)) tell(CLEAR_LINE + endLine(task));
      draw();
    },
    stop(): void {
      clearInterval(timer);
      process.stderr.write(CLEAR_LINE);
    },
  };
}
