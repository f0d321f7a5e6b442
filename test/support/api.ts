import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { run } from "../../src/index.js";

/**
 * A real server on loopback that lasts for one test. `answer(call, response)` returns `{ json, status, headers }`,
 * or nothing if it handles the response itself. `calls` lists what the server was asked.
 */
export async function serve(answer) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, origin);
    const { method, headers } = request;
    const query = Object.fromEntries(url.searchParams);
    const call = {
      number: calls.length + 1,
      at: performance.now(),
      url,
      query,
      method,
      headers,
      body: await text(request),
    };
    calls.push(call);
    const reply = await answer(call, response);
    if (!reply) return;
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    response.end(reply.text ?? JSON.stringify(reply.json));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { origin, url: `${origin}/birds`, calls, close };
}

/** Reads an `http` source, and returns its rows. */
export async function fetchRows(http, options = {}) {
  const { rows } = await run({ sources: { birds: { http } }, outputs: [{ from: "birds", rows: true }] }, options);
  return rows.birds;
}
