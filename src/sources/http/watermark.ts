import { OnefoldError } from "../../core/errors.js";
import type { HttpSpec } from "../../core/pipeline/http-schema.js";

const PLACEHOLDER = "{cursor}";

function fill<T>(value: T, since: string): T {
  if (typeof value === "string") return value.replaceAll(PLACEHOLDER, () => since) as T;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => fill(item, since)) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item, since)])) as T;
}

/** Only a setting that is the placeholder alone can be left out: any other may ask for more than the watermark. */
function withoutWatermark(spec: HttpSpec): HttpSpec {
  const others = <T>(settings?: Record<string, T>): Record<string, T> | undefined =>
    settings && Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== PLACEHOLDER));
  const url = spec.url.replace(/(?<=[?&])[^&=]+=\{cursor\}(&|$)/g, "").replace(/[?&]$/, "");
  const rest = { ...spec, url, params: others(spec.params), headers: others(spec.headers), body: others(spec.body) };
  if (!JSON.stringify(rest).includes(PLACEHOLDER)) return rest;
  throw new OnefoldError("usage", `${PLACEHOLDER} has no value on a first run. Give it one with incremental.initial.`);
}

/** An incremental source's settings with `{cursor}` filled in, or left out while there is no watermark. */
export function withWatermark(spec: HttpSpec, since: string | undefined): HttpSpec {
  if (since === undefined) return withoutWatermark(spec);
  const { url, params, headers, body } = spec;
  return { ...spec, ...fill({ params, headers, body }, since), url: fill(url, encodeURIComponent(since)) };
}
