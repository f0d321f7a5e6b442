import pg from "pg";
import { type ErrorCode, messageOf, OnefoldError, UnreachableError } from "../../core/errors.js";

const NETWORK_DOWN = /^(ECONN|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EHOST|ENET|EADDRNOTAVAIL|EPIPE|ENOENT)/;

/** SQLSTATEs of a server that is stopping, starting or full. */
const SERVER_DOWN = /^(0800|57P0[123]|53300)/;

/** By the start of the SQLSTATE. Any other, such as a missing table or privilege, is `io`. */
const CODES: readonly (readonly [RegExp, ErrorCode])[] = [
  [/^(21|22|23|42703|P0)/, "data"],
  [/^(42501|42P01)/, "io"],
  [/^(42|0A|25006)/, "usage"],
];

const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [/lock timeout/, "Another session holds a lock on the table. Run again when it has finished."],
  [/read-only transaction/, "A source's query cannot write, and an output needs a server that is no standby."],
  [/certificate/i, "Check the host's name, and set sslrootcert to the authority that signed the certificate."],
  [/0x00/, "PostgreSQL cannot store the character NUL. Remove it, as in replace(COLUMN, chr(0), '')."],
];

function codeOf(error: unknown): string {
  return (error as { code?: string }).code ?? "";
}

export function isOutage(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return SERVER_DOWN.test(codeOf(error));
  return NETWORK_DOWN.test(codeOf(error)) || /^(timeout expired|Connection terminated)/.test(messageOf(error));
}

function sentencesOf(error: unknown): string {
  const { detail, hint, where } = error as Partial<pg.DatabaseError>;
  const column = /^COPY .*?, line \d+, column ([^:]*)/.exec(where ?? "")?.[1];
  // A failure to reach any of a host's several addresses has a code and no message.
  const message = messageOf(error) || codeOf(error);
  const remedy = REMEDIES.find(([pattern]) => pattern.test(message))?.[1];
  return [column ? `in column ${column}, ${message}` : message, detail?.slice(0, 300), remedy ?? hint]
    .flatMap((sentence) => (sentence ? [sentence.replace(/(?<![.?])$/, ".")] : []))
    .join(" ");
}

/** A failure of the server or of the connection to it, in our terms. `label` names the database. */
export function postgresError(error: unknown, label: string): OnefoldError {
  if (error instanceof OnefoldError) return error;
  if (isOutage(error)) return new UnreachableError(`PostgreSQL at ${label} cannot be reached: ${sentencesOf(error)}`);
  const code = CODES.find(([pattern]) => pattern.test(codeOf(error)))?.[1] ?? "io";
  return new OnefoldError(code, `PostgreSQL at ${label}: ${sentencesOf(error)}`);
}
