import type { ReactNode } from "react";
import type { Json } from "../../../src/core/summary.js";

export function textOf(value: Json | undefined): string {
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export function Missing(): ReactNode {
  return (
    <span className="muted">
      <span aria-hidden>–</span>
      <span className="spoken">empty</span>
    </span>
  );
}

interface Props {
  readonly value: Json | undefined;
  /** Keeps it to one line, with the whole in a tooltip. */
  readonly clipped?: boolean;
}

/** A value from the data. It is isolated, so that right-to-left text cannot reorder what stands beside it. */
export function Value({ value, clipped }: Props): ReactNode {
  const text = textOf(value);
  if (text === "") return <Missing />;
  return (
    <bdi className={clipped ? "cell clip" : undefined} title={clipped ? text : undefined}>
      {text}
    </bdi>
  );
}
