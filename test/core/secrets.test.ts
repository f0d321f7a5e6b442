import { expect, test } from "vitest";
import { planOf } from "../../src/core/plan.js";
import { run } from "../../src/index.js";
import { failure } from "../support/project.js";

const redacted = (source, env, text) => planOf({ sources: { a: source } }, { env }).secrets.redact(text);

test.each(["sales", "required"])("a broken contract fails the run when a secret is spelt %s", async (secret) => {
  const sales = { text: "id,n\n,1\n", where: "'${DB_PASSWORD}' <> ''", contract: { required: ["id"] } };
  const error = await failure(run({ sources: { sales } }, { env: { DB_PASSWORD: secret } }));
  expect(error.summary.violations).toMatchObject([{ code: "required", table: "sales" }]);
  expect(error.message).not.toContain(secret);
});

test("a rule's wording in the summary holds no secret", async () => {
  const a = { text: "id\n1\n", contract: { checks: { hashed: "md5(id || '${SALT}') <> ''" } } };
  const { summary } = await run({ sources: { a } }, { env: { SALT: "Nacl-5512" } });
  expect(JSON.stringify(summary)).not.toContain("Nacl-5512");
});

test("ordinary values stay in messages, and secrets do not", () => {
  const params = { status: "${STATUS}", since: "${SINCE}", author: "Woolf", appid: "${APP}", token: "${T}" };
  const source = { http: { url: "https://me:p%40ssing@example.com", params }, columns: { auth: "text" } };
  const env = { STATUS: "open", SINCE: "2026-01-01", APP: "a81f0c", T: "sesame" };
  expect(redacted(source, env, "open 2026-01-01 Woolf text a81f0c sesame p@ssing")).toBe(
    "open 2026-01-01 Woolf text *** *** ***",
  );
});

test("an empty variable does not switch a setting off", () => {
  expect(() => redacted({ text: "", where: "${ONLY}" }, { ONLY: "" }, "")).toThrow(
    /where is \$\{ONLY\}, which is empty/,
  );
});
