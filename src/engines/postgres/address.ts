import { OnefoldError } from "../../core/errors.js";
import { listed } from "../../core/words.js";

/** The libpq settings that a URL may hold, each with the environment variable that gives its default. */
const SETTINGS = {
  host: "PGHOST",
  port: "PGPORT",
  user: "PGUSER",
  password: "PGPASSWORD",
  dbname: "PGDATABASE",
  options: "PGOPTIONS",
  application_name: "PGAPPNAME",
  connect_timeout: "PGCONNECT_TIMEOUT",
  channel_binding: "PGCHANNELBINDING",
  sslmode: "PGSSLMODE",
  sslrootcert: "PGSSLROOTCERT",
  sslcrl: "PGSSLCRL",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
  sslpassword: undefined,
} as const;

type Setting = keyof typeof SETTINGS;

/** Where a database is and how to connect to it. It holds secrets. */
export type Address = Readonly<Partial<Record<Setting, string>>> & { readonly host: string; readonly port: string };

const URL_PARTS =
  /^postgres(?:ql)?:\/\/(?:(?<user>[^:/?]*)(?::(?<password>[^/]*))?@)?(?:\[(?<ipv6>[^\]]*)\]|(?<host>[^:/?,@]*))(?::(?<port>\d*))?(?:\/(?<dbname>[^?@]*))?(?:\?(?<parameters>.*))?$/;

/** No message quotes the URL: in one that cannot be read, any part may be a piece of the password. */
function badUrl(fault: string): OnefoldError {
  return new OnefoldError("usage", `The PostgreSQL url ${fault}`);
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw badUrl("has a % that starts no escape. Write a % as %25.");
  }
}

function parametersOf(query: string): [string, string][] {
  return query
    .split("&")
    .filter(Boolean)
    .map((pair) => {
      // JDBC's spelling, which libpq takes too.
      if (pair === "ssl=true") return ["sslmode", "require"];
      const [name, ...value] = pair.split("=");
      if (Object.hasOwn(SETTINGS, name)) return [name, decode(value.join("="))];
      throw badUrl(`has a parameter that is not known. The parameters are: ${listed(Object.keys(SETTINGS))}.`);
    });
}

/** Reads a URL as libpq does. The parser in `pg` gives `sslmode` other meanings, and ignores a mistyped setting. */
export function parseAddress(url: string): Address {
  const groups = URL_PARTS.exec(url.trim())?.groups;
  if (!groups) {
    throw badUrl(
      "cannot be read. Write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE with one host, " +
        "and percent-encode any / or ? in the password, as %2F and %3F.",
    );
  }
  const { ipv6, parameters = "", ...parts } = groups;
  const given = [
    ...Object.entries(SETTINGS).map(([name, variable]) => [name, variable && process.env[variable]]),
    ...Object.entries({ ...parts, host: ipv6 ?? parts.host }).map(([name, part]) => [name, part && decode(part)]),
    ...parametersOf(parameters),
  ];
  const address = { host: "localhost", port: "5432", ...Object.fromEntries(given.filter(([, value]) => value)) };
  if (!/^\d+$/.test(address.port) || Number(address.port) > 65_535) throw badUrl("has a port that is no port number.");
  if (!/^\d+$/.test(address.connect_timeout ?? "0")) throw badUrl("needs whole seconds for connect_timeout.");
  return address;
}

/** How messages name a database. */
export function labelOf({ host, port, dbname, user }: Address): string {
  return `${host}:${port}/${dbname ?? user ?? ""}`;
}
