import { once } from "node:events";
import { type Command, InvalidArgumentError } from "commander";
import { collect } from "../options.js";
import { paint, tell } from "../terminal.js";

interface Flags {
  readonly pipeline: string;
  readonly host?: string;
  readonly port?: number;
  readonly allowHost?: string[];
}

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("Expected a port from 0 to 65535.");
}

export function uiCommand(program: Command): void {
  program
    .command("ui")
    .description("serve the dashboard and its HTTP API")
    .option("--pipeline <file>", "the pipeline file", "onefold.yaml")
    .option("--port <number>", "the port; 0 takes any that is free (default: 4680, if free)", portNumber)
    .option("--host <address>", "the address to listen on (default: 127.0.0.1, for this machine alone)")
    .option("--allow-host <name>", "another name to answer to, such as a proxy's; repeats", collect)
    .action(async ({ allowHost, ...flags }: Flags) => {
      const { serve } = await import("../../server/serve.js");
      const { untilInterrupted } = await import("../run-and-report.js");
      const token = process.env.ONEFOLD_TOKEN;
      const { origin, link, shared, close } = await serve({ ...flags, allowHosts: allowHost, token });
      await untilInterrupted((signal) => {
        if (shared)
          tell(`${paint("yellow", "warning:")} other machines can connect, and the traffic is not encrypted.`);
        tell("The dashboard is ready. Anyone with this link can see the data and make decisions. Ctrl-C stops it.");
        // A chosen token outlives the process, and a service's output goes to a log.
        process.stdout.write(`${token === undefined ? link : `${origin}/#token=$ONEFOLD_TOKEN`}\n`);
        return once(signal, "abort");
      });
      await close();
    });
}
