import { nextLink, requireLast } from "../paging-signs.js";
import { webAddress } from "../request.js";
import type { PaginatorOf } from "./paginator.js";

/** Follows the Link header's next page, which may be relative. */
export const byLink: PaginatorOf<"link"> = (_settings, request) => ({
  first: request,
  next(page) {
    const { reply } = page;
    const address = nextLink(reply);
    if (address) return { ...request, url: webAddress(address, `The Link header of ${reply.name}`, reply.url) };
    if (page.number === 1) requireLast(page, "It has no Link header to follow: set paginate to another type.");
    return undefined;
  },
});
