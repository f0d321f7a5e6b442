import { type Command, InvalidArgumentError, Option } from "commander";

/** The options of every command that runs a pipeline. */
export interface RunningFlags {
  readonly json?: boolean;
  readonly quiet?: boolean;
  readonly logFormat?: "text" | "json";
  readonly threads?: number;
  readonly memory?: number;
}

export function positiveInteger(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number above 0.");
}

/** For an option that repeats. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function commaList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(",").map((item) => item.trim())].filter(Boolean);
}

function byteSize(text: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([MGT])i?B?$/i.exec(text) ?? [];
  if (!unit || Number(amount) === 0) throw new InvalidArgumentError("Expected a size such as 512MB or 4GB.");
  return Number(amount) * 1024 ** ("MGT".indexOf(unit.toUpperCase()) + 2);
}

export function withResourceFlags(command: Command): Command {
  return command
    .option("--threads <count>", "threads to use (default: the machine's or container's cores)", positiveInteger)
    .option("--memory <size>", "memory to use before spilling to disk, such as 4GB", byteSize);
}

export function withRunningFlags(command: Command): Command {
  command
    .option("--json", "print the summary as JSON on stdout, on failure too")
    .option("-q, --quiet", "print only warnings and errors")
    .addOption(new Option("--log-format <format>", "how to log on stderr (default: text)").choices(["text", "json"]));
  return withResourceFlags(command);
}
