import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { connect, createServer } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { expect, onTestFinished, test, vi } from "vitest";
import { addressOf } from "../../src/engines/spark/connect/address.js";
import { csv, failure, makeProject } from "../support/project.js";
import { withEngines } from "./both-engines.js";
import { spark } from "./cluster.js";

const { target, token } = addressOf(spark.url);

function projectWith(settings = {}, steps = {}) {
  const pipeline = {
    engine: { spark: { ...spark, staging: "staging", ...settings } },
    sources: { a: { text: csv("email", "x@example.org", "y@example.org") } },
    steps,
    outputs: [{ from: Object.keys(steps)[0] ?? "a", file: "out.csv" }],
  };
  const project = makeProject({ "staging/.keep": "", "onefold.yaml": pipeline });
  return { ...project, staged: () => readdirSync(project.path("staging")).filter((name) => name !== ".keep") };
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

test("a URL gives the address, and a token leaves the machine only under TLS", () => {
  expect(addressOf("sc://spark.example.org")).toEqual({ target: "spark.example.org:15002", tls: false });
  expect(addressOf("sc://spark.example.org:443/;token=a%3Bb=")).toMatchObject({ tls: true, token: "a;b=" });
  expect(() => addressOf("sc://spark.example.org/;token=abcd;use_ssl=false")).toThrow("unencrypted");
  expect(() => addressOf("sc://spark.example.org/;tokn=abcd")).toThrow("Did you mean token?");
  expect(() => addressOf("spark://spark.example.org:7077")).toThrow("must look like sc://");
});

test.each([
  [{ url: `sc://${target}` }, "io", "wants a token"],
  [{ url: `sc://${target}/;token=not-the-token` }, "io", "refused the token"],
  [{ staging: "absent" }, "io", "must be a folder that can be written"],
  [{ staging: "s3a://bucket/staging" }, "usage", "not a URL"],
])("a mistake in the settings is named: %#", async (settings, code, message) => {
  const project = projectWith(settings);
  const error = await failure(project.run());
  expect([error.code, error.message]).toEqual([code, expect.stringContaining(message)]);
  expect(error.message).not.toContain("not-the-token");
  expect(project.staged()).toEqual([]);
});

test("a server that hangs up is named", async () => {
  const port = await listen(createServer((socket) => socket.destroy()));
  const error = await failure(projectWith({ url: `sc://127.0.0.1:${port}` }).run());
  expect([error.code, error.message]).toEqual(["io", expect.stringContaining(`127.0.0.1:${port} cannot be reached`)]);
});

test("TLS works with a certificate that is trusted, and with no other", async () => {
  const keys = makeProject();
  const [key, cert] = ["key.pem", "cert.pem"].map(keys.path);
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=DNS:localhost";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  const [host, sparkPort] = target.split(":");
  const proxy = createTlsServer(
    { key: readFileSync(key), cert: readFileSync(cert), ALPNProtocols: ["h2"] },
    (socket) => {
      const onward = connect(Number(sparkPort), host).on("error", () => socket.destroy());
      socket
        .on("error", () => onward.destroy())
        .pipe(onward)
        .pipe(socket);
    },
  );
  const project = projectWith({ url: `sc://localhost:${await listen(proxy)}/;use_ssl=true;token=${token}` });

  const refused = await project.cli(["run"], { GRPC_DEFAULT_SSL_ROOTS_FILE_PATH: "" });
  expect([refused.status, refused.stderr]).toEqual([3, expect.stringContaining("NODE_EXTRA_CA_CERTS")]);
  const trusted = await project.cli(["run", "--json"], {
    NODE_EXTRA_CA_CERTS: cert,
    GRPC_DEFAULT_SSL_ROOTS_FILE_PATH: "",
  });
  expect(trusted.status, trusted.stdout).toBe(0);
  expect(project.read("out.csv")).toBe(csv("email", "x@example.org", "y@example.org"));

  const kept = readdirSync(project.path(".onefold"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, "latin1"));
  expect([...kept, refused.stderr, trusted.stdout, trusted.stderr].filter((text) => text.includes(token))).toEqual([]);
});

test("cancelling stops the cluster's work, and removes what was staged in private", async () => {
  const project = projectWith(
    {},
    { slow: { sql: "select email from a, range(100000000000000) where xxhash64(id) = 0" } },
  );
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const running = failure(project.run({ signal: controller.signal }));
  const isWriting = () =>
    readdirSync(project.path("staging"), { recursive: true }).some((name) => /attempt/.test(name));
  await vi.waitUntil(isWriting, { timeout: 120_000 });
  expect(statSync(project.path(`staging/${project.staged()[0]}`)).mode & 0o777).toBe(0o700);
  controller.abort();
  expect((await running).code).toBe("cancelled");
  expect(project.staged()).toEqual([]);
  // The endless query would hold every core.
  expect(await withEngines((cluster) => cluster.query("SELECT count(*) AS n FROM range(9)"))).toEqual([{ n: "9" }]);
});

test("a Node that the executors cannot run is named, and nothing stays staged", async () => {
  const project = projectWith(
    { node: "/absent/node" },
    { people: { resolve: { from: "a", fields: { email: "email" } } } },
  );
  const { message } = await failure(project.run());
  expect(message).toMatch(/\/absent\/node[\s\S]*engine\.spark\.node/);
  expect(project.staged()).toEqual([]);
});

test("check tries the steps on the cluster, in its SQL", async () => {
  const project = projectWith({}, { b: { from: "a", add: { parts: "size(split(email, '@'))" } } });
  const { status, stderr } = await project.cli(["check"]);
  expect(status, stderr).toBe(0);
  expect([project.exists("out.csv"), project.staged()]).toEqual([false, []]);
});
