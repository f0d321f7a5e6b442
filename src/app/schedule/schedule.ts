import { setTimeout as sleep } from "node:timers/promises";
import { parseCron } from "../../core/cron.js";
import { dailyResolveStep, overwrittenOutputs } from "../../core/daily.js";
import { OnefoldError, toOnefoldError } from "../../core/errors.js";
import type { Pipeline } from "../../core/pipeline/schema.js";
import { planOf } from "../../core/plan.js";
import { checkPlan } from "../../runner/check-plan.js";
import { readStore } from "../../store/database.js";
import { isRunning } from "../../store/lock.js";
import { currentRun, outlineRuns } from "../../store/runs.js";
import { alertUnplanned } from "../alert-unplanned.js";
import { businessDayAt, missedDays, type Timetable } from "./owed.js";

export interface Clock {
  now(): Date;
  /** Returns early when the signal is aborted. */
  sleep(milliseconds: number, signal: AbortSignal): Promise<void>;
}

export interface Scheduler {
  /** Called before each round, so an edit to the pipeline needs no restart. */
  load(): Promise<Pipeline>;
  run(pipeline: Pipeline, date: string | undefined): Promise<unknown>;
  onWait(next: Date, timezone: string): void;
  onFailure(error: OnefoldError): void;
  readonly signal: AbortSignal;
  readonly clock?: Clock;
}

interface Job extends Timetable {
  readonly pipeline: Pipeline;
  readonly state?: string;
  readonly isDaily: boolean;
  /** Running a day after a later one would undo the later one. */
  readonly forwardOnly: boolean;
}

const SYSTEM_CLOCK: Clock = {
  now: () => new Date(),
  sleep: (milliseconds, signal) => sleep(milliseconds, undefined, { signal }).catch(() => {}),
};

/** A timer stands still while the machine sleeps, so a long wait keeps looking at the clock. */
const LONGEST_SLEEP_MS = 30_000;
const BUSY_POLL_MS = 1000;

async function jobOf(pipeline: Pipeline): Promise<Job> {
  const plan = planOf(pipeline);
  const { schedule } = plan.pipeline;
  if (!schedule)
    throw new OnefoldError("usage", 'The pipeline has no schedule. Add one, such as schedule: "15 2 * * *".');
  await checkPlan(plan);
  const { state, timezone } = plan;
  const forwardOnly = overwrittenOutputs(plan).length > 0 || dailyResolveStep(plan) !== undefined;
  return {
    pipeline,
    state,
    timezone,
    next: parseCron(schedule, timezone),
    isDaily: plan.date !== undefined,
    forwardOnly,
  };
}

/** The runs to make now, each as its business day. `firing` is absent at start-up, when only missed runs are due. */
function dueRuns(job: Job, now: Date, firing?: Date): (string | undefined)[] {
  const [runs = [], current] = readStore(job.state, (store) => [outlineRuns(store), currentRun(store)] as const) ?? [];
  // Any run finishes what the current one could not publish, so one is due even if no time was missed.
  const isUnfinished = current?.status === "interrupted" || current?.status === "failed";
  if (job.isDaily) {
    const isOvertaken = (day: string): boolean =>
      runs.some(({ committed, date }) => committed && date !== null && date > day);
    const missed = missedDays(runs, job, now).filter((day) => !(job.forwardOnly && isOvertaken(day)));
    const days = [...new Set([...missed, ...(firing ? [businessDayAt(firing, job.timezone)] : [])])].sort();
    return days.length === 0 && isUnfinished ? [current.date] : days;
  }
  // Without a business day, one run makes up for any number.
  const firstMissed = current && job.next(new Date(current.startedAt));
  const hasMissed = current ? firstMissed !== undefined && firstMissed <= now : runs.some(({ scheduled }) => scheduled);
  return firing || hasMissed || isUnfinished ? [undefined] : [];
}

/** Runs a pipeline at the times of its `schedule`, one run at a time, until the signal is aborted. */
export async function keepSchedule({
  load,
  run,
  onWait,
  onFailure,
  signal,
  clock = SYSTEM_CLOCK,
}: Scheduler): Promise<void> {
  const survive = (error: unknown): void => {
    if (!signal.aborted) onFailure(toOnefoldError(error));
  };
  const runDue = async (job: Job, now: Date, firing?: Date): Promise<void> => {
    for (const date of dueRuns(job, now, firing)) {
      // A run that somebody started by hand has its turn first.
      while (job.state && isRunning(job.state) && !signal.aborted) await clock.sleep(BUSY_POLL_MS, signal);
      if (!signal.aborted) await run(job.pipeline, date).catch(survive);
    }
  };

  let job = await jobOf(await load());
  let roundStart = clock.now();
  await runDue(job, roundStart);
  while (!signal.aborted) {
    // Counting from the start of the last round makes one more run for all the times that passed during it.
    const firing = job.next(roundStart);
    if (!firing) return;
    if (firing > clock.now()) onWait(firing, job.timezone);
    while (firing > clock.now() && !signal.aborted) {
      await clock.sleep(Math.min(firing.getTime() - clock.now().getTime(), LONGEST_SLEEP_MS), signal);
    }
    if (signal.aborted) return;
    roundStart = new Date(Math.max(firing.getTime(), clock.now().getTime()));
    try {
      job = await jobOf(await load());
      await runDue(job, roundStart, firing);
    } catch (error) {
      survive(error);
      await alertUnplanned(job.pipeline, toOnefoldError(error), {});
    }
  }
}
