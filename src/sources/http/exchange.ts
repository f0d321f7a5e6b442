import { messageOf, OnefoldError } from "../../core/errors.js";
import { LIMITS, pastLimit } from "../../core/limits.js";
import { webAddress } from "./request.js";
import { Setback } from "./retry.js";

const REDIRECTS = [301, 302, 303, 307, 308];
const MOST_REDIRECTS = 10;

export interface Outgoing {
  readonly url: URL;
  readonly method: string;
  readonly headers: Headers;
  readonly body?: string;
}

/** A whole reply, of any status. */
export interface Incoming {
  /** Where it came from, after any redirects. */
  readonly url: URL;
  readonly status: number;
  readonly headers: Headers;
  readonly bytes: Buffer;
}

export interface ExchangeOptions {
  /** What messages call the request. */
  readonly name: string;
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal;
  /** What is really sent for a request, or for each redirect of it: this is where credentials are added or withheld. */
  readonly prepare: (request: Outgoing) => Outgoing;
}

async function readBody(response: Response, name: string): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const refuseIfPast = (bytes: number): void => {
    if (bytes > LIMITS.pageBytes.most) throw pastLimit("pageBytes", name, "Ask for smaller pages, and set paginate.");
  };
  refuseIfPast(Number(response.headers.get("content-length")));
  for await (const piece of response.body ?? []) {
    size += piece.length;
    refuseIfPast(size);
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

/** Redirects are followed here because `fetch` would carry an API key's header to any origin. */
async function follow(first: Outgoing, { name, prepare }: ExchangeOptions, signal: AbortSignal): Promise<Incoming> {
  let request = first;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const { url, ...init } = prepare(request);
    const response = await fetch(url, { ...init, redirect: "manual", signal });
    const { status, headers } = response;
    const location = headers.get("location");
    if (!REDIRECTS.includes(status) || !location)
      return { url, status, headers, bytes: await readBody(response, name) };
    await response.body?.cancel();
    // Only 303 means "get the answer there". After the others, a query without its body would be another query.
    const asked = status === 303 ? { method: "GET", headers: request.headers } : request;
    request = { ...asked, url: webAddress(location, `The redirect of ${name}`, url) };
  }
  throw new OnefoldError("io", `${name} redirects more than ${MOST_REDIRECTS} times.`);
}

function networkFailure(error: unknown, name: string): Error {
  const cause = (error instanceof Error && error.cause ? error.cause : error) as NodeJS.ErrnoException;
  const detail = messageOf(cause).trim() || cause.code;
  if (/CERT|SSL|TLS|SIGNATURE/.test(cause.code ?? "")) {
    const remedy = "If a private authority signed its certificate, name that one's in NODE_EXTRA_CA_CERTS.";
    return new OnefoldError("io", `${name} gave no secure connection (${detail}). ${remedy}`);
  }
  return new Setback(`${name} ${messageOf(error) === "terminated" ? "was cut off" : "cannot be reached"} (${detail})`);
}

/** One try at a request. The timeout covers connecting, redirects and the whole body. */
export async function exchange(request: Outgoing, options: ExchangeOptions): Promise<Incoming> {
  const { name, timeoutSeconds, signal } = options;
  signal.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, timeoutSeconds * 1000);
  signal.addEventListener("abort", abort);
  try {
    return await follow(request, options, controller.signal);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof OnefoldError) throw error;
    if (controller.signal.aborted)
      throw new Setback(`${name} timed out: no whole reply in ${timeoutSeconds} s (timeout)`);
    throw networkFailure(error, name);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
    abort();
  }
}
