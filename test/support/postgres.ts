import { afterAll, beforeAll } from "vitest";
import { isAvailable } from "./needs.js";
import { POSTGRES_BIN, startPostgres } from "./postgres-server.js";

export const hasPostgres = isAvailable("PostgreSQL", POSTGRES_BIN !== undefined);

/** A server that lasts for the enclosing suite, and is ready when its tests start. `options` may be a function. */
export function usePostgres(options = {}) {
  const server = {};
  beforeAll(async () => {
    if (hasPostgres) Object.assign(server, await startPostgres(typeof options === "function" ? options() : options));
  });
  afterAll(() => server.remove?.());
  return server;
}
