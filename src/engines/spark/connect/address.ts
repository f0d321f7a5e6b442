import { OnefoldError } from "../../../core/errors.js";
import { suggest } from "../../../core/words.js";

/** What a Spark Connect URL says: `sc://HOST:PORT/;NAME=VALUE;…`. */
export interface Address {
  /** `HOST:PORT`, which is safe to show. */
  readonly target: string;
  readonly tls: boolean;
  readonly token?: string;
  readonly user?: string;
}

const DEFAULT_PORT = 15002;
const PARAMETERS = ["token", "use_ssl", "user_id"];
const URL_SHAPE = /^sc:\/\/([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?\/?((?:;\w+=[^;]+)*);?$/i;
const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/i;

function refusal(problem: string): OnefoldError {
  return new OnefoldError("usage", `engine.spark.url ${problem}`);
}

function decoded(name: string, value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    throw refusal(`has a bare % in ${name}. Write it as %25.`);
  }
}

export function addressOf(url: string): Address {
  const [, host, port = DEFAULT_PORT, list] = URL_SHAPE.exec(url.trim()) ?? [];
  if (!host) throw refusal("must look like sc://HOST:15002, or sc://HOST:443/;use_ssl=true;token=TOKEN.");
  const given = new Map([...list.matchAll(/;(\w+)=([^;]+)/g)].map(([, name, value]) => [name, decoded(name, value)]));
  const unknown = [...given.keys()].find((name) => !PARAMETERS.includes(name));
  if (unknown) throw refusal(`has the unknown parameter ${unknown}. ${suggest(unknown, PARAMETERS, "parameters")}`);

  const token = given.get("token");
  if (token && !/^[ -~]+$/.test(token)) throw refusal("has a token with a line break or a character outside ASCII.");
  const mustEncrypt = token !== undefined && !LOOPBACK.test(host);
  const useSsl = given.get("use_ssl")?.toLowerCase() ?? String(mustEncrypt);
  if (useSsl !== "true" && useSsl !== "false") throw refusal("has a use_ssl that is neither true nor false.");
  if (mustEncrypt && useSsl === "false") {
    throw refusal(`would send its token to ${host} unencrypted. Remove use_ssl=false, or go through a tunnel.`);
  }
  return { target: `${host}:${port}`, tls: useSsl === "true", token, user: given.get("user_id") };
}
