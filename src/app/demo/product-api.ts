import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Product } from "./sales-files.js";

const PAGE_SIZE = 20;

/** Serves the products as a paged API on loopback, for as long as `work` takes. */
export async function withProductApi<T>(products: readonly Product[], work: (url: string) => Promise<T>): Promise<T> {
  const server = createServer((request, response) => {
    const page = Number(new URL(request.url ?? "/", "http://localhost").searchParams.get("page") ?? 1);
    const items = products.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ page, pages: Math.ceil(products.length / PAGE_SIZE), items }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}/products`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
