import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { csv, pluck } from "../support/project.js";
import { barriers, hasChromium, openTab } from "./browser.js";
import { doubtfulPeople, HEADER, openDashboard, PIPELINE, peopleFiles } from "./support.js";

async function openPage(title, files, options) {
  const dashboard = await openDashboard(files);
  const page = await openTab(dashboard.link, options);
  await page.open(title);
  return { ...dashboard, page };
}

const rowOf = (page, card, text) => page.card(card).getByRole("row").filter({ hasText: text });

describe.runIf(hasChromium)("in a browser", () => {
  test("a steward answers a pair, reruns, and sees the golden record with its provenance", async () => {
    const { page, project, get } = await openPage("Review", peopleFiles(), { steward: "" });
    await page.sees("Are these the same?");
    expect(await page.locator("mark").allTextContents()).toContain("s");

    await page.keyboard.press("s");
    await page.getByLabel("Your name").fill("desk two");
    await page.keyboard.press("Enter");
    await page.sees("Nothing to review");
    await page.sees("1 decision awaits the next run");
    expect((await get("decisions")).body.decisions).toMatchObject([{ kind: "same", by: "desk two" }]);

    await page.click("Run now");
    await page.sees("The last run was sure about every pair");
    await page.open("Entities");
    await page.getByRole("searchbox").fill("3125550990");
    await page.getByText("Dunmow").first().waitFor({ state: "detached" });
    await page.getByRole("link", { name: /Falkenrath/ }).click();
    await page.sees("2 source records");
    expect(await rowOf(page, "Golden record", "Phone").innerText()).toMatch(
      /2025550141\s+crm:1\s+crm\.csv, row\s1\s+Most common\s+3125550990/,
    );
    expect(await page.card("Decisions").innerText()).toMatch(/crm:1 is the same as shop:1\s+Decision 1 · desk two/);
    expect(await page.card("History").innerText()).toContain("Took in");
    expect(pluck(project.readLines("people.jsonl"), "record_count").sort()).toEqual([1, 1, 2, 2]);
  });

  test("the keys walk a queue of several pages, and undo goes back across them", async () => {
    const { page, get } = await openPage("Review", peopleFiles(doubtfulPeople(22)));
    const names = (await get("review?limit=23")).body.pairs.map(({ left }) => left.record.name);
    const showing = (at) =>
      page.getByRole("columnheader").getByRole("link", { name: names[at], exact: true }).waitFor();
    for (let at = 0; at < 20; at++) {
      await showing(at);
      await page.keyboard.press(at === 3 ? "n" : "d");
    }
    await showing(20);
    await page.sees("4 to review");

    await page.keyboard.press("u");
    await showing(19);
    await page.sees("18 decisions await the next run");
    for (let at = 19; at < 23; at++) {
      await showing(at);
      await page.keyboard.press("s");
    }
    await page.sees("1 pair is still without an answer");
    await page.click("Go back to the start");
    await showing(3);
    expect((await get("decisions")).body.decisions[4]).toMatchObject({
      kind: "different",
      undone: { by: "north desk" },
    });
  });

  test("typing a note answers nothing, and the second steward to answer is told", async () => {
    const { page, post, get } = await openPage("Review");
    await page.getByLabel("Note").pressSequentially("sd");
    await post("decisions", { kind: "different", left: "crm:1", right: "shop:1", by: "south desk" });
    await page.click("Same");
    expect(await page.getByRole("alert").innerText()).toMatch(/south desk marked it as different.*was not saved/);
    expect((await get("decisions")).body.decisions).toMatchObject([{ by: "south desk" }]);
  });

  test("a pair without keys says why it cannot be answered", async () => {
    const sources = { ...PIPELINE.sources, shop: { file: "shop.csv" } };
    const { page } = await openPage("Review", { ...peopleFiles(), "onefold.yaml": { ...PIPELINE, sources } });
    await page.sees("This pair cannot be answered yet");
    expect(await page.getByRole("button", { name: "Same", exact: true }).isDisabled()).toBe(true);
  });

  test("an entity can be pinned, split and merged, and each undone", async () => {
    const { page, get } = await openPage("Entities");
    await page.getByRole("link", { name: /Dunmow/ }).click();
    await page.click("Pin a value for First");
    await page.getByRole("radio", { name: /Osrik/ }).check();
    expect(await barriers(page)).toEqual([]);
    await page.click("Pin value");
    await page.sees("First comes from shop:2");

    await page.click("Merge with…");
    await page.getByRole("searchbox").fill("quigby");
    await page.getByRole("radio", { name: /Ulla/ }).check();
    await page.click("Merge");
    await page.click("Undo decision 2");
    await page.sees("undone by north desk");

    await page.click("Split off shop:2");
    await page.getByLabel("Note").fill("his brother");
    await page.click("Split off");
    await page.sees("2 decisions await the next run");
    expect((await get("decisions")).body.decisions).toMatchObject([
      { kind: "different", records: ["shop:2", "crm:2"], note: "his brother" },
      { kind: "same", undone: { by: "north desk" } },
      { kind: "pin", records: ["shop:2"], column: "first" },
    ]);
  });

  test("a value full of HTML stays text on every page, and in a download", async () => {
    const markup = "=<img src=x onerror=document.title=1><script>document.title=1</script><b>Bold</b>";
    const row = (phone) => `<i>9</i>/%,${markup},Marchbanks,mb@example.com,${phone}`;
    const { page, post, project } = await openPage(
      "Review",
      peopleFiles({ crm: [row(2025550111)], shop: [row(3125550222)] }),
    );
    const staysText = async () => {
      await page.sees(markup);
      expect(await page.locator("main").locator("img, script, b, i").count()).toBe(0);
    };
    await page.getByRole("button", { name: /Marchbanks/ }).click();
    await staysText();
    await post("decisions", {
      kind: "same",
      left: "crm:<i>9</i>/%",
      right: "shop:<i>9</i>/%",
      by: "<b>",
      note: markup,
    });
    await project.run();
    await page.sees("Run 2 has finished");
    await page.open("Decisions");
    await page.sees("is the same as");
    await staysText();
    await page.getByRole("link", { name: "crm:<i>9</i>/%" }).click();
    await page.sees("Golden record");
    await staysText();
    for (const [title, landmark] of [
      ["Entities", "Check new details"],
      ["Model", "Largest entities"],
      ["Lineage", "Columns"],
    ]) {
      await page.open(title);
      await page.sees(landmark);
      await staysText();
    }
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("Download CSV")]);
    expect(readFileSync(await download.path(), "utf8")).toContain(`'${markup}`);
  });

  test("without the token nothing shows; with it, the address does not keep it", async () => {
    const { origin, link, token } = await openDashboard();
    const page = await openTab(`${origin}/entities`);
    await page.sees("Open the dashboard from its link");
    expect(await page.content()).not.toMatch(/shopkeeper|Dunmow/);

    const sent = [];
    page.on("request", (request) => sent.push(request.url().split("#")[0], request.headers().referer));
    await page.goto(link);
    await page.sees("Run 1");
    await page.reload();
    await page.sees("Run 1");
    expect([page.url(), ...sent].join()).not.toContain(token);
  });

  test("the policy blocks an inline style, and the tests would notice one", async () => {
    const { page } = await openPage("Runs");
    await page.evaluate("document.head.append(Object.assign(document.createElement('style'), { textContent: 'p{}' }))");
    await expect.poll(() => page.problems.splice(0)).toEqual(["style-src-elem violated"]);
  });

  test("an empty project explains itself, and runs started elsewhere appear, with the cause of a failure", async () => {
    const { link, project, close } = await openDashboard(peopleFiles(), { run: false });
    const page = await openTab(link);
    for (const title of ["Lineage", "Review", "Entities", "Decisions", "Model", "Runs"]) {
      await page.open(title);
      await page.getByRole("heading", { name: title, level: 1 }).waitFor();
      await page.sees("No run has finished yet");
    }
    const crm = { ...PIPELINE.sources.crm, contract: { required: ["email"] } };
    const sources = { ...PIPELINE.sources, crm };
    project.save({ "onefold.yaml": { ...PIPELINE, sources }, "crm.csv": csv(HEADER, "1,Imre,Toth,,") });
    await project.run().catch(() => {});
    await page.sees("1 contract rule is broken");
    await page.getByRole("link", { name: "See its tables" }).click();
    await page.getByRole("tab", { name: "Broke a rule" }).click();
    await page.sees("Toth");

    await close();
    await page.sees("The dashboard cannot be reached");
  });

  test.each([
    ["wide and light", { colorScheme: "light" }],
    ["narrow and dark", { colorScheme: "dark", viewport: { width: 360, height: 740 } }],
  ])("every page passes the accessibility checks and fits the screen, %s", async (_, options) => {
    const { page, post, project } = await openPage("Runs", peopleFiles(), options);
    await post("decisions", { kind: "pin", record: "shop:2", column: "first", by: "north desk" });
    await project.run();
    const check = async (landmark) => {
      await page.sees(landmark);
      expect(await barriers(page), landmark).toEqual([]);
      expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth"), landmark).toBe(0);
    };
    await check("Trends");
    const landmarks = {
      Lineage: "Download CSV",
      Review: "Are these the same?",
      Decisions: "Newest first",
      Model: "Largest entities",
      Entities: "Dunmow",
    };
    for (const [title, landmark] of Object.entries(landmarks)) {
      await page.open(title);
      await page.getByRole("heading", { name: title, level: 1 }).waitFor();
      await check(landmark);
    }
    await page.getByRole("link", { name: /Dunmow/ }).click();
    await check("2 source records");
  });
});
