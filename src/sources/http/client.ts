import { stringify } from "lossless-json";
import { OnefoldError } from "../../core/errors.js";
import type { HttpSpec } from "../../core/pipeline/http-schema.js";
import type { RunContext } from "../../tables/context.js";
import { type Authenticator, type Credentials, fixedCredentials } from "./auth.js";
import { exchange, type Incoming, type Outgoing } from "./exchange.js";
import { OAuth2 } from "./oauth2.js";
import { type Reply, replyOf } from "./reply.js";
import { type Body, type PageRequest, withQuery } from "./request.js";
import { withRetries } from "./retry.js";

const TIMEOUT_SECONDS = 60;
const RETRIES = 4;
const PLAIN_HEADERS = { accept: "application/json", "user-agent": "onefold" };

const ROTATED =
  "The server issued a new refresh token, which is not kept after this run. " +
  "If it has revoked the old one, the next run needs a new refreshToken.";

function headersOf(...layers: (Readonly<Record<string, unknown>> | undefined)[]): Headers {
  const headers = new Headers();
  for (const [name, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    try {
      headers.set(name, String(value));
    } catch {
      throw new OnefoldError(
        "usage",
        `The header ${name} holds a line break or another character that headers cannot.`,
      );
    }
  }
  return headers;
}

function encodeBody(body: Body, headers: Headers): string {
  if (!headers.get("content-type")?.includes("x-www-form-urlencoded")) return stringify(body) as string;
  const fields = Object.entries(body).filter(([, value]) => value !== undefined);
  return String(new URLSearchParams(fields.map(([name, value]): [string, string] => [name, String(value)])));
}

/** Fetches the pages of one source. Its headers, body and credentials go to the origin of its `url` and no other. */
export class Client {
  readonly #auth: Authenticator;

  constructor(
    private readonly spec: HttpSpec,
    private readonly home: URL,
    private readonly context: RunContext,
    table: string,
  ) {
    const { auth = {} } = spec;
    const { secrets } = context.plan;
    this.#auth = auth.oauth2
      ? new OAuth2(
          auth.oauth2,
          (request, credentials, name) => this.#send(request, request.url, credentials, name),
          secrets,
          () => context.warn({ code: "refreshToken", table, message: ROTATED, count: 1, samples: [] }),
        )
      : { credentials: () => fixedCredentials(auth, home, secrets) };
  }

  /** A whole, successful reply. A try includes reading and parsing the body, so a page that is cut off is repeated. */
  get(request: PageRequest, name: string, retries: number = this.spec.retries ?? RETRIES): Promise<Reply> {
    const send = async (): Promise<Incoming> => {
      const { headers, query } = await this.#auth.credentials();
      const own = Object.fromEntries(headersOf(this.spec.headers, headers));
      return this.#send(request, this.home, { headers: own, query }, name);
    };
    const attempt = async (): Promise<Reply> => {
      let incoming = await send();
      if (incoming.status === 401 && this.#auth.renew && incoming.url.origin === this.home.origin) {
        this.#auth.renew();
        incoming = await send();
      }
      const { origin } = incoming.url;
      const advice =
        origin === this.home.origin
          ? "Check auth."
          : `It led to ${origin}, where credentials are not sent, as url names another origin.`;
      return replyOf(incoming, name, this.context.plan.secrets, advice);
    };
    return withRetries(attempt, retries, this.context.signal);
  }

  #send({ url, method, body }: PageRequest, home: URL, credentials: Credentials, name: string): Promise<Incoming> {
    const headers = headersOf(PLAIN_HEADERS, body && { "content-type": "application/json" }, credentials.headers);
    const prepare = (request: Outgoing): Outgoing => {
      const bare = Object.assign(new URL(request.url), { username: "", password: "" });
      if (bare.origin === home.origin) return { ...request, url: withQuery(bare, credentials.query ?? {}) };
      if (request.body === undefined)
        return { ...request, url: this.#withoutSecrets(bare), headers: headersOf(PLAIN_HEADERS) };
      throw new OnefoldError(
        "io",
        `${name} leads to ${bare.origin}, where its body is not sent. If you trust it, ask it directly.`,
      );
    };
    const options = {
      name,
      prepare,
      timeoutSeconds: this.spec.timeout ?? TIMEOUT_SECONDS,
      signal: this.context.signal,
    };
    return exchange({ url, method, headers, body: body && encodeBody(body, headers) }, options);
  }

  /** A server often copies the query that it was sent into its links. */
  #withoutSecrets(url: URL): URL {
    for (const [name, value] of [...url.searchParams]) {
      if (this.context.plan.secrets.redact(value) !== value) url.searchParams.delete(name);
    }
    return url;
  }
}
