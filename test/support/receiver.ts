import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** A server on loopback that keeps what is posted to it. `statusOf` picks each reply, and nothing makes it hang. */
export async function startReceiver(statusOf = (_count) => 200) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    requests.push({ path: request.url, headers: request.headers, text, body: JSON.parse(text) });
    const status = statusOf(requests.length);
    if (status) response.writeHead(status, { location: "/elsewhere" }).end("ok");
  });
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
