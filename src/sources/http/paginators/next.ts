import { OnefoldError } from "../../../core/errors.js";
import { requireLast } from "../paging-signs.js";
import { valueAt } from "../reply.js";
import { webAddress } from "../request.js";
import type { PaginatorOf } from "./paginator.js";

/** Follows an address in each reply's body, which may be relative. */
export const byNext: PaginatorOf<"next"> = ({ next: path }, request) => ({
  first: request,
  next(page) {
    const { reply } = page;
    const address = valueAt(reply, path);
    if (address === undefined) requireLast(page, `It has nothing at ${path}: correct paginate.next.`);
    if (!address) return undefined;
    if (typeof address === "string")
      return { ...request, url: webAddress(address, `${path} in ${reply.name}`, reply.url) };
    throw new OnefoldError(
      "data",
      `${reply.name} has no address at ${path}. Correct paginate.next, or use type cursor.`,
    );
  },
});
