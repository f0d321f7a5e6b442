import { styleText } from "node:util";

export type Style = Parameters<typeof styleText>[0];

export const isInteractive: boolean = process.stderr.isTTY === true && process.env.TERM !== "dumb";

export function paint(style: Style, text: string): string {
  return isInteractive && !process.env.NO_COLOR ? styleText(style, text, { validateStream: false }) : text;
}

/** Like `paint`, for what goes to stdout. */
export function paintData(style: Style, text: string): string {
  return process.stdout.isTTY ? paint(style, text) : text;
}

/** Text from the data, with control characters spelt out so that it cannot drive the terminal. */
export function harmless(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** Progress, logs and summaries go to stderr, which leaves stdout to data. */
export function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** How to type the command again. Where npm did not start it, `npx` would look for it in the registry. */
export const COMMAND: string = process.env.npm_command ? "npx onefold" : "onefold";
