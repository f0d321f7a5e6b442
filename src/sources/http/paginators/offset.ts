import { countAt } from "../reply.js";
import { numberGiven, withParameter } from "../request.js";
import type { PaginatorOf } from "./paginator.js";

/** Moves on by the records that came, not by those asked for, as a server may cap its page size. */
export const byOffset: PaginatorOf<"offset"> = (settings, request) => {
  const { total } = settings;
  const first = settings.first ?? numberGiven(request, settings) ?? 0;
  return {
    first: withParameter(request, settings, first),
    next({ reply, count, fetched }) {
      const isLast = count === 0 || (total && fetched >= countAt(reply, total, "total"));
      return isLast ? undefined : withParameter(request, settings, first + fetched);
    },
  };
};
