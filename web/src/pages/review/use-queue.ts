import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect, useId, useRef, useState } from "react";
import type { ReviewPage, ReviewPair } from "../../../../src/app/project/results.js";
import { messageOf } from "../../../../src/core/errors.js";
import type { Problem } from "../../../../src/server/refusal.js";
import { get, problemOf } from "../../api/client.js";
import { decide, undo } from "../../api/decisions.js";
import { queries } from "../../api/queries.js";
import { toast } from "../../ui/toast.js";

export const PAGE_SIZE = 20;

/** `taken` is an answer that was refused, because earlier decisions had settled the pair. */
export type Answer =
  | { readonly kind: "same" | "different"; readonly decision: number }
  | { readonly kind: "skipped" }
  | { readonly kind: "taken"; readonly problem: Problem };

/** A place in the queue. Each `turn` fetches its page once, so pairs never shift under the steward's fingers. */
interface Place {
  readonly turn: number;
  readonly offset: number;
  readonly position: number;
}

export interface Queue {
  readonly page: UseQueryResult<ReviewPage>;
  readonly position: number;
  readonly canUndo: boolean;
  answerAt(position: number): Answer | undefined;
  select(position: number): void;
  answer(kind: "same" | "different", note?: string): Promise<void>;
  skip(): void;
  undo(): Promise<void>;
  open(offset: number): void;
  nextPage(): void;
}

interface Entry {
  readonly place: Place;
  readonly answer: Answer;
}

export const isKeyed = ({ left, right }: ReviewPair): boolean => left.record.keyed && right.record.keyed;
export const isSettled = (answer?: Answer): boolean => answer !== undefined && answer.kind !== "skipped";

export function useQueue(step: string): Queue {
  const visit = useId();
  const turns = useRef(0);
  const busy = useRef(false);
  const [place, setPlace] = useState<Place>({ turn: 0, offset: 0, position: 0 });
  /** Oldest first. */
  const [entries, setEntries] = useState<readonly Entry[]>([]);
  const page = useQuery({
    queryKey: ["queue", visit, place.turn],
    queryFn: () => get<ReviewPage>("review", { step, offset: place.offset, limit: PAGE_SIZE }),
    // Undo returns to an earlier page as it was.
    gcTime: Number.POSITIVE_INFINITY,
  });
  useEffect(() => () => queries.removeQueries({ queryKey: ["queue", visit] }), [visit]);
  const pairs: readonly ReviewPair[] = page.data?.pairs ?? [];

  const entryAt = (position: number): Entry | undefined =>
    entries.findLast((entry) => entry.place.turn === place.turn && entry.place.position === position);
  const answerAt = (position: number): Answer | undefined => entryAt(position)?.answer;
  const record = (answer: Answer): void => setEntries((earlier) => [...earlier, { place, answer }]);
  const open = (offset: number): void => setPlace({ turn: ++turns.current, offset, position: 0 });
  const undoable = [...entries, entryAt(place.position)].findLast((entry) => entry && "decision" in entry.answer);

  /** Settled pairs have left the queue, so the next page starts after those that remain. */
  function nextPage(justSettled: number = 0): void {
    open(place.offset + pairs.filter((_, position) => !isSettled(answerAt(position))).length - justSettled);
  }

  function advance(justSettled: number): void {
    const untouched = [...pairs.keys()].filter((position) => position !== place.position && !answerAt(position));
    const position = untouched.find((each) => each > place.position) ?? untouched[0];
    if (position === undefined) nextPage(justSettled);
    else setPlace({ ...place, position });
  }

  /** A key pressed before the last one has been stored would otherwise act on the same pair. */
  async function oneAtATime(work: () => Promise<void>): Promise<void> {
    if (busy.current) return;
    busy.current = true;
    await work();
    busy.current = false;
  }

  async function answer(kind: "same" | "different", note?: string): Promise<void> {
    const pair = pairs[place.position];
    if (!pair || !isKeyed(pair) || isSettled(answerAt(place.position))) return;
    try {
      const made = await decide({ step, kind, left: pair.left.record.name, right: pair.right.record.name, note });
      if (!made) return;
      record({ kind, decision: made.number });
      advance(1);
    } catch (error) {
      const problem = problemOf(error);
      if (problem?.code === "conflict") record({ kind: "taken", problem });
      else toast("bad", `Your answer was not saved. ${messageOf(error)}`);
    }
  }

  async function undoLast(): Promise<void> {
    if (!undoable || !("decision" in undoable.answer) || !(await undo(undoable.answer.decision))) return;
    setEntries((earlier) => earlier.filter((entry) => entry !== undoable));
    setPlace(undoable.place);
  }

  return {
    page,
    position: place.position,
    canUndo: undoable !== undefined,
    answerAt,
    open,
    nextPage: () => nextPage(),
    select: (position) => pairs[position] && setPlace({ ...place, position }),
    answer: (kind, note) => oneAtATime(() => answer(kind, note)),
    undo: () => oneAtATime(undoLast),
    skip(): void {
      if (busy.current || pairs.length === 0) return;
      if (!answerAt(place.position)) record({ kind: "skipped" });
      advance(0);
    },
  };
}
