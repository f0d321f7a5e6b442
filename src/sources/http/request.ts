import { OnefoldError } from "../../core/errors.js";
import type { HttpSpec } from "../../core/pipeline/http-schema.js";

export type Body = Readonly<Record<string, unknown>>;

/** What differs from page to page. Headers and credentials are added as it is sent. */
export interface PageRequest {
  readonly url: URL;
  readonly method: "GET" | "POST";
  readonly body?: Body;
  /** What selects the page, for messages, such as `after=k1`. */
  readonly label?: string;
}

/** Where a paginator puts its value. In a body, `param` may be a dotted path. */
export interface Parameter {
  readonly param: string;
  readonly in?: "query" | "body";
}

/** The address is left out of the message, as it may hold a secret. */
export function webAddress(address: string, what: string, base?: URL): URL {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new OnefoldError(base ? "io" : "usage", `${what} is not an address that starts with http:// or https://.`);
}

export function withQuery(url: URL, params: Readonly<Record<string, unknown>>): URL {
  const changed = new URL(url);
  for (const [name, value] of Object.entries(params)) changed.searchParams.set(name, String(value));
  // Not every server reads + as a space. A real plus sign has become %2B by now.
  if (changed.search !== url.search) changed.search = changed.search.replaceAll("+", "%20");
  return changed;
}

export function firstRequest({ url, params = {}, body, method, paginate }: HttpSpec): PageRequest {
  const hasBody = body !== undefined || (paginate !== undefined && "in" in paginate && paginate.in === "body");
  if (hasBody && method === "GET") throw new OnefoldError("usage", "A GET request has no body. Set method to POST.");
  return { url: withQuery(webAddress(url, "url"), params), method: method ?? (hasBody ? "POST" : "GET"), body };
}

function withField(body: Body | undefined, [key, ...rest]: readonly string[], value: unknown): Body {
  return { ...body, [key]: rest.length > 0 ? withField(body?.[key] as Body | undefined, rest, value) : value };
}

export function withParameter(request: PageRequest, parameter: Parameter, value: unknown): PageRequest {
  const label = `${parameter.param}=${value}`;
  return parameter.in === "body"
    ? { ...request, label, body: withField(request.body, parameter.param.split("."), value) }
    : { ...request, label, url: withQuery(request.url, { [parameter.param]: value }) };
}

/** The whole number that the pipeline's own request already gives the parameter, if any. */
export function numberGiven({ url, body }: PageRequest, parameter: Parameter): number | undefined {
  const field = (): unknown => parameter.param.split(".").reduce<unknown>((inner, key) => (inner as Body)?.[key], body);
  const given = String(parameter.in === "body" ? field() : url.searchParams.get(parameter.param));
  return /^\d+$/.test(given) ? Number(given) : undefined;
}
