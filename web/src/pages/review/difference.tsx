import { diffChars } from "diff";
import type { ReactNode } from "react";
import { Value } from "../../ui/value.js";

/** Where less than this share is common, marking letters would show chance likenesses, so the whole is marked. */
const LEAST_IN_COMMON = 0.6;
const MOST_EDITS = 60;

interface Props {
  readonly left: string | null;
  readonly right: string | null;
  readonly side: "left" | "right";
}

/** One side's value, marked where it differs from the other's. Case is no difference, and nor is a missing value. */
export function Difference({ left, right, side }: Props): ReactNode {
  const own = side === "left" ? left : right;
  if (!left || !right) return <Value value={own} />;
  const inCommon = (parts: readonly { added: boolean; removed: boolean; value: string }[]): number =>
    parts.reduce((sum, { added, removed, value }) => sum + (added || removed ? 0 : value.length), 0);
  const parts = diffChars(left, right, { ignoreCase: true, maxEditLength: MOST_EDITS });
  if (!parts || (2 * inCommon(parts)) / (left.length + right.length) < LEAST_IN_COMMON) {
    return (
      <mark>
        <Value value={own} />
      </mark>
    );
  }
  // A common part is spelt as the right value has it, so each side is cut from its own letters.
  const letters = [...(own as string)];
  let end = 0;
  const pieces = parts
    .filter((part) => !(side === "left" ? part.added : part.removed))
    .map(({ count, added, removed }) => {
      end += count;
      const text = letters.slice(end - count, end).join("");
      return added || removed ? <mark key={end}>{text}</mark> : text;
    });
  return <bdi>{pieces}</bdi>;
}
