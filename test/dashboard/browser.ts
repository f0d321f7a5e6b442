import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { isAvailable } from "../support/needs.js";

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

export const hasChromium = isAvailable("Chromium", executablePath !== undefined);

let launched: Promise<Browser> | undefined;
afterAll(async () => (await launched)?.close());

/** A fresh profile's tab. Its test fails on any script error, breach of the policy, or request to another origin. */
export async function openTab(address, { steward = "north desk", ...options } = {}) {
  launched ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const context = await (await launched).newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => {
    const { origin } = new URL(request.url());
    if (origin !== new URL(address).origin) problems.push(`request to ${origin}`);
  });
  await page.exposeFunction("reportViolation", (violation) => problems.push(violation));
  await page.addInitScript((name) => {
    if (name) localStorage.setItem("onefold.steward", name);
    addEventListener("securitypolicyviolation", (event) => reportViolation(`${event.violatedDirective} violated`));
  }, steward);
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  await page.goto(address);
  return Object.assign(page, {
    problems,
    open: (title) => page.getByRole("navigation").getByRole("link", { name: title }).click(),
    click: (name) => page.getByRole("button", { name, exact: true }).click(),
    sees: (text) => page.getByText(text).first().waitFor(),
    card: (name) => page.getByRole("region", { name, exact: true }),
  });
}

/** What axe finds against WCAG and good practice on the page as it stands. */
export async function barriers(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })");
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
