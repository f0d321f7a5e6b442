import type { Finding } from "../../core/summary.js";

export interface Verdict {
  readonly finding: Finding;
  /** Present when the finding stops the run: how to let it through. */
  readonly remedy?: string;
}
