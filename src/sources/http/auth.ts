import { unescape as percentDecode } from "node:querystring";
import type { AuthSpec } from "../../core/pipeline/http-schema.js";
import type { Secrets } from "../../core/secrets.js";

export interface Credentials {
  readonly headers?: Readonly<Record<string, string>>;
  readonly query?: Readonly<Record<string, string>>;
}

export interface Authenticator {
  credentials(): Credentials | Promise<Credentials>;
  /** Forgets credentials that were refused, for a kind that can get new ones. */
  renew?(): void;
}

export function basic(username: string, password: string, secrets: Secrets): Credentials {
  const encoded = Buffer.from(`${username}:${password}`).toString("base64");
  secrets.add(encoded);
  return { headers: { authorization: `Basic ${encoded}` } };
}

export function bearer(token: string, secrets: Secrets): Credentials {
  const bare = token.trim().replace(/^Bearer /i, "");
  secrets.add(bare);
  return { headers: { authorization: `Bearer ${bare}` } };
}

/** The credentials that need no request of their own. A user and password in the URL are basic ones. */
export function fixedCredentials(auth: AuthSpec, url: URL, secrets: Secrets): Credentials {
  if (auth.bearer) return bearer(auth.bearer, secrets);
  if (auth.basic) return basic(auth.basic.username, auth.basic.password, secrets);
  if (auth.apiKey)
    return { [auth.apiKey.in === "query" ? "query" : "headers"]: { [auth.apiKey.name]: auth.apiKey.value } };
  if (!url.username && !url.password) return {};
  const [username, password] = [url.username, url.password].map((part) => percentDecode(part));
  secrets.add(password || username);
  return basic(username, password, secrets);
}
