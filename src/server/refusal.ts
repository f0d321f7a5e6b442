import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { DecisionConflictError, NotFoundError } from "../app/project/errors.js";
import { type ErrorCode, toOnefoldError } from "../core/errors.js";
import type { Decision } from "../store/decisions.js";

type HttpCode = "unauthorized" | "forbidden" | "notFound" | "conflict" | "tooLarge";

const STATUS: Record<ErrorCode | HttpCode, ContentfulStatusCode> = {
  usage: 400,
  unauthorized: 401,
  forbidden: 403,
  notFound: 404,
  conflict: 409,
  busy: 409,
  tooLarge: 413,
  data: 422,
  internal: 500,
  io: 500,
  cancelled: 503,
};

/** The `error` of every reply that is not a success. */
export interface Problem {
  readonly code: ErrorCode | HttpCode;
  readonly message: string;
  /** For a conflict: the earlier decisions, and whether they give the same answer. */
  readonly chain?: readonly Decision[];
  readonly agrees?: boolean;
}

/** A request that is turned away before it reaches the project. */
export class Refusal extends Error {
  readonly code: HttpCode;

  constructor(code: HttpCode, message: string) {
    super(message);
    this.code = code;
  }
}

function problemOf(error: Error): Problem {
  if (error instanceof DecisionConflictError) {
    return { code: "conflict", message: error.message, chain: error.chain, agrees: error.agrees };
  }
  if (error instanceof NotFoundError) return { code: "notFound", message: error.message };
  const { code, message } = error instanceof Refusal ? error : toOnefoldError(error);
  return { code, message };
}

export function replyWithProblem(error: Error, context: Context): Response {
  const problem = problemOf(error);
  return context.json({ error: problem }, STATUS[problem.code]);
}
