import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { OnefoldError } from "../../core/errors.js";
import { suggest } from "../../core/words.js";
import type { Address } from "./address.js";

/** For each `sslmode`, whether each attempt in turn uses TLS. */
const ATTEMPTS = new Map([
  ["disable", [false]],
  ["allow", [false, true]],
  ["prefer", [true, false]],
  ["require", [true]],
  ["verify-ca", [true]],
  ["verify-full", [true]],
]);

/** The file that the URL names, or else libpq's default if it is there. */
function readPem(named: string | undefined, usual: string): Buffer | undefined {
  const path = named ?? join(homedir(), ".postgresql", usual);
  if (existsSync(path)) return readFileSync(path);
  if (named) throw new OnefoldError("usage", `${named}, which the PostgreSQL url names, does not exist.`);
  return undefined;
}

function tlsOptions(address: Address, mode: string): ConnectionOptions {
  const ca = address.sslrootcert === "system" ? undefined : readPem(address.sslrootcert, "root.crt");
  if (!ca && mode === "verify-ca") {
    throw new OnefoldError("usage", "sslmode=verify-ca needs sslrootcert, the file of the authority to trust.");
  }
  return {
    ca,
    crl: readPem(address.sslcrl, "root.crl"),
    cert: readPem(address.sslcert, "postgresql.crt"),
    key: readPem(address.sslkey, "postgresql.key"),
    passphrase: address.sslpassword,
    // As in libpq, a root certificate is checked in every mode, and the host's name only by verify-full.
    rejectUnauthorized: ca !== undefined || mode === "verify-full",
    ...(mode !== "verify-full" && { checkServerIdentity: () => undefined }),
  };
}

/** The ways to connect that `sslmode` allows, in the order to try them. `false` is without TLS. */
export function tlsAttempts(address: Address): (ConnectionOptions | false)[] {
  const trustsSystem = address.sslrootcert === "system";
  const mode = address.sslmode ?? (trustsSystem ? "verify-full" : "prefer");
  const attempts = ATTEMPTS.get(mode);
  if (!attempts)
    throw new OnefoldError("usage", `sslmode is not known. ${suggest(mode, [...ATTEMPTS.keys()], "modes")}`);
  if (trustsSystem && mode !== "verify-full") {
    throw new OnefoldError("usage", "sslrootcert=system needs sslmode=verify-full: anyone can get such a certificate.");
  }
  const isSocket = address.host.startsWith("/");
  return isSocket ? [false] : attempts.map((encrypted) => encrypted && tlsOptions(address, mode));
}
