import { type ServiceError, status } from "@grpc/grpc-js";
import { type ErrorCode, OnefoldError } from "../../../core/errors.js";
import type { Address } from "./address.js";

/** By the class of the SQLSTATE that Spark gives: its first characters. */
const CODES: readonly (readonly [RegExp, ErrorCode])[] = [
  [/^\[UNRESOLVED_COLUMN/, "data"],
  [/^\[(PATH_NOT_FOUND|FAILED_READ_FILE|TASK_WRITE_FAILED)/, "io"],
  [/SQLSTATE: (42|0A)/, "usage"],
  [/SQLSTATE: (2[12]|P0)/, "data"],
];

const FAILED_PROGRAM = /Subprocess exited with status (\d+)\. Error: (.*?)(?:\n\tat |\n\n\n|\. SQLSTATE|$)/s;
/** Where this is set, gRPC trusts the authorities in that file and no others. */
const GRPC_ROOTS = "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH";

const FILE_TROUBLE = /PATH_NOT_FOUND|FILE_NOT_EXIST|Permission denied|Mkdirs failed/;

function connectionFailure({ code, details }: ServiceError, { target, tls, token }: Address): string | undefined {
  if (code === status.UNAUTHENTICATED || code === status.PERMISSION_DENIED) {
    return token
      ? `Spark at ${target} refused the token in engine.spark.url.`
      : `Spark at ${target} wants a token. End engine.spark.url with /;token=TOKEN.`;
  }
  if (code === status.UNIMPLEMENTED) return `${target} is not a Spark Connect server of version 4 or later.`;
  if (code === status.DEADLINE_EXCEEDED) return `Spark at ${target} gave no answer in time.`;
  if (code !== status.UNAVAILABLE) return undefined;
  const cause = details.replace(/^No connection established\. Last error: (Error: )?|\.? Resolution note:.*/gs, "");
  const authorities = process.env[GRPC_ROOTS] ? GRPC_ROOTS : "NODE_EXTRA_CA_CERTS";
  let remedy = `Check that its Connect server is running, and ${tls ? "serves" : "does not need"} TLS (use_ssl).`;
  if (/certificate/i.test(cause)) remedy = `To trust a private authority, name its file in ${authorities}.`;
  return `Spark at ${target} cannot be reached: ${cause.trim()}. ${remedy}`;
}

/** Spark's failure in our terms, without its query plan, its stack or its excerpt of the generated SQL. */
export function sparkError(error: ServiceError, address: Address): OnefoldError {
  const unreachable = connectionFailure(error, address);
  if (unreachable) return new OnefoldError("io", unreachable, { cause: error });
  const { details } = error;
  const [, exit, said] = FAILED_PROGRAM.exec(details) ?? [];
  if (exit) {
    const remedy =
      "Set engine.spark.node to the path of Node.js 20.19 or later on the executors, or give them more memory.";
    return new OnefoldError("io", `Matching on an executor ended with status ${exit}: ${said.trim()}\n${remedy}`);
  }
  const code = CODES.find(([pattern]) => pattern.test(details))?.[1] ?? "io";
  const [message] = details.split(/ ?SQLSTATE: |\n+(?:== |\tat |Driver stacktrace)/);
  const remedy = FILE_TROUBLE.test(details)
    ? " Every machine of the cluster must be able to read and write engine.spark.staging, at the same path."
    : "";
  return new OnefoldError(code, `Spark: ${message.trim()}${remedy}`, { cause: error });
}
