import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { hostname } from "node:os";
import { createAdaptorServer } from "@hono/node-server";
import { Hono } from "hono";
import { openProject } from "../app/project/open-project.js";
import { OnefoldError } from "../core/errors.js";
import { packageFile } from "../core/package-file.js";
import { api, warmUp } from "./api.js";
import { boundedBody, isLoopback, knownHost, requireToken, safeHeaders, sameOrigin } from "./guards.js";
import { replyWithProblem } from "./refusal.js";
import { RunLauncher } from "./run-launcher.js";
import { webApp } from "./web-app.js";

export interface ServeOptions {
  readonly pipeline: string;
  readonly host?: string;
  /** Without one: the usual port, or any that is free when that is taken. */
  readonly port?: number;
  /** More names to answer to, such as that of a proxy in front. */
  readonly allowHosts?: readonly string[];
  /** A new random one by default. */
  readonly token?: string;
}

export interface Dashboard {
  readonly origin: string;
  readonly token: string;
  /** The token follows the `#`, which a browser never sends: not to the server, a proxy or another site. */
  readonly link: string;
  /** Whether other machines can reach it. */
  readonly shared: boolean;
  close(): Promise<void>;
}

const USUAL_PORT = 4680;
const TOKEN_BYTES = 24;
const STRONG_TOKEN = /^[\w-]{32,}$/;

async function listen(server: Server, host: string, port?: number): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, host), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE" && port === undefined) return listen(server, host, 0);
    const cause = code === "EADDRINUSE" ? "another program is using it" : code;
    throw new OnefoldError(
      "io",
      `Cannot listen on ${host} port ${port ?? USUAL_PORT}: ${cause}. Choose another with --host or --port.`,
    );
  }
}

function nameInLink(host: string): string {
  if (host === "0.0.0.0" || host === "::") return hostname();
  return isIPv6(host) ? `[${host}]` : host;
}

export async function serve(options: ServeOptions): Promise<Dashboard> {
  const { pipeline, host = "127.0.0.1", allowHosts = [] } = options;
  const { token = randomBytes(TOKEN_BYTES).toString("base64url") } = options;
  // To the operating system, an empty address means every address.
  if (host.trim() === "") throw new OnefoldError("usage", "--host is empty. Name an address, or leave it out.");
  if (!STRONG_TOKEN.test(token)) {
    throw new OnefoldError("usage", "ONEFOLD_TOKEN must be at least 32 letters, digits, hyphens or underscores.");
  }
  const pages = webApp(packageFile("dist/web"));
  const project = await openProject(pipeline);
  const launcher = new RunLauncher(pipeline);
  const app = new Hono()
    .onError(replyWithProblem)
    .use(safeHeaders, knownHost(host, allowHosts), sameOrigin)
    .use("/api/*", requireToken(token), boundedBody)
    .route("/api", api(project, launcher))
    .get("*", pages);
  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }) as Server;

  async function close(): Promise<void> {
    server.close();
    server.closeAllConnections();
    await launcher.close();
    await project.close();
  }

  try {
    const origin = `http://${nameInLink(host)}:${await listen(server, host, options.port)}`;
    warmUp(project);
    return { origin, token, link: `${origin}/#token=${token}`, shared: !isLoopback(host), close };
  } catch (error) {
    await close();
    throw error;
  }
}
