import { countAt } from "../reply.js";
import { numberGiven, withParameter } from "../request.js";
import type { PaginatorOf } from "./paginator.js";

/** Numbered pages, up to `totalPages`, `total` or the first empty one. */
export const byPage: PaginatorOf<"page"> = (settings, request) => {
  const { param, totalPages, total } = settings;
  const given = settings.first ?? numberGiven(request, settings);
  const first = given ?? 1;
  return {
    first: withParameter(request, settings, first),
    next({ reply, number, count, fetched }) {
      const isLast = totalPages
        ? number >= countAt(reply, totalPages, "totalPages")
        : count === 0 || (total && fetched >= countAt(reply, total, "total"));
      return isLast ? undefined : withParameter(request, settings, first + number);
    },
    // An API that counts from 0 shows it only by running out one page early.
    doubt({ count }) {
      if (given !== undefined || count > 0) return undefined;
      const message = `${param}=0 has records that no other page had. Set paginate.first to the first page's number, 0 or 1.`;
      return { request: withParameter(request, settings, 0), message };
    },
  };
};
