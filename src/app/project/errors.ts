import { OnefoldError } from "../../core/errors.js";
import type { Decision } from "../../store/decisions.js";

/** The run, table, step, record, entity or decision that was asked for does not exist. */
export class NotFoundError extends OnefoldError {
  constructor(message: string) {
    super("usage", message);
  }
}

/** A decision that repeats or contradicts earlier ones. */
export class DecisionConflictError extends OnefoldError {
  /** The earlier decisions, in the order that leads from one record to the other. */
  readonly chain: readonly Decision[];
  /** Whether they give the same answer. */
  readonly agrees: boolean;

  constructor(message: string, chain: readonly Decision[], agrees: boolean) {
    super("data", message);
    this.chain = chain;
    this.agrees = agrees;
  }
}
