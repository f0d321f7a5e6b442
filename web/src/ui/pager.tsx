import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "../../../src/core/words.js";
import { Button } from "./button.js";

interface Props {
  /** What is paged, in the plural. */
  readonly things: string;
  readonly offset: number;
  readonly size: number;
  readonly total: number;
  /** Set where there are more than `total`, and how many is not known. */
  readonly more?: boolean;
  readonly onMove: (offset: number) => void;
}

export function Pager({ things, offset, size, total, more, onMove }: Props): ReactNode {
  if (total <= size && offset === 0 && !more) return null;
  const end = Math.min(offset + size, total);
  return (
    <div className="pager row">
      <span className="muted small">
        {formatCount(offset + 1)}–{formatCount(end)} {!more && `of ${formatCount(total)}`}
      </span>
      <Button
        look="quiet"
        className="push"
        icon={ChevronLeft}
        label={`Previous ${things}`}
        disabled={offset === 0}
        onClick={() => onMove(Math.max(0, offset - size))}
      />
      <Button
        look="quiet"
        icon={ChevronRight}
        label={`Next ${things}`}
        disabled={end >= total && !more}
        onClick={() => onMove(end)}
      />
    </div>
  );
}
