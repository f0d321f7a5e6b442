import { createHash, timingSafeEqual } from "node:crypto";
import { isIP } from "node:net";
import { hostname } from "node:os";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { Refusal } from "./refusal.js";

const MAX_BODY_BYTES = 64 * 1024;
const SELF = ["'self'"];
const NONE = ["'none'"];

const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, "$1");

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1)$/.test(withoutBrackets(host));
}

export const safeHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    fontSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
  referrerPolicy: "no-referrer",
  xFrameOptions: "DENY",
  // Whether a name is for HTTPS only is for the proxy that serves it to say.
  strictTransportSecurity: false,
});

/** Refuses a name that is not ours, as a hostile site can point its own name at this address. */
export function knownHost(bound: string, allowed: readonly string[]): MiddlewareHandler {
  const shared = !isLoopback(bound);
  const names = [bound, ...allowed, ...(shared ? [hostname()] : [])].map((name) => name.toLowerCase());
  return (context, next) => {
    const host = new URL(context.req.url).hostname;
    if (isLoopback(host) || names.includes(host) || (shared && isIP(withoutBrackets(host)))) return next();
    throw new Refusal("forbidden", `This dashboard does not answer to ${host}. Start it with --allow-host ${host}.`);
  };
}

/** Refuses what a page of another site sends. A program sends no Origin. */
export const sameOrigin: MiddlewareHandler = (context, next) => {
  const origin = context.req.header("origin");
  const { host } = new URL(context.req.url);
  if (origin === undefined || origin === `http://${host}` || origin === `https://${host}`) return next();
  throw new Refusal("forbidden", "Requests from other sites are refused.");
};

/** The token travels in a header alone: an address reaches logs, and a cookie reaches every port of its host. */
export function requireToken(token: string): MiddlewareHandler {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  const expected = digest(token);
  return (context, next) => {
    context.header("Cache-Control", "no-store");
    const [, given = ""] = /^Bearer (.+)$/i.exec(context.req.header("authorization") ?? "") ?? [];
    if (timingSafeEqual(digest(given), expected)) return next();
    context.header("WWW-Authenticate", "Bearer");
    throw new Refusal("unauthorized", 'Send the token of the printed link as "Authorization: Bearer TOKEN".');
  };
}

export const boundedBody: MiddlewareHandler = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError: () => {
    throw new Refusal("tooLarge", `A request holds at most ${MAX_BODY_BYTES / 1024} KB.`);
  },
});
