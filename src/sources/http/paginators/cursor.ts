import { isLosslessNumber } from "lossless-json";
import { OnefoldError } from "../../../core/errors.js";
import { requireLast } from "../paging-signs.js";
import { type Reply, valueAt } from "../reply.js";
import { withParameter } from "../request.js";
import type { PaginatorOf } from "./paginator.js";

function flagAt(reply: Reply, path: string): boolean {
  const value = String(valueAt(reply, path)).toLowerCase();
  if (/^(true|1|false|0)$/.test(value)) return value === "true" || value === "1";
  throw new OnefoldError("data", `${reply.name} has no true or false at ${path}. Correct paginate.hasMore.`);
}

/** Sends back each reply's cursor, until there is none or `hasMore` is false. */
export const byCursor: PaginatorOf<"cursor"> = (settings, request) => ({
  first: request,
  next(page) {
    const { reply, count } = page;
    const { hasMore, cursor: path } = settings;
    if (hasMore && !flagAt(reply, hasMore)) return undefined;
    const cursor = valueAt(reply, path);
    if (!cursor && cursor !== 0) {
      if (hasMore)
        throw new OnefoldError(
          "data",
          `${reply.name} says ${hasMore}, but has no cursor at ${path}. Correct paginate.cursor.`,
        );
      if (cursor === undefined) requireLast(page, `It has nothing at ${path}: correct paginate.cursor.`);
      return undefined;
    }
    if (typeof cursor === "object" && !isLosslessNumber(cursor) && settings.in !== "body") {
      throw new OnefoldError("data", `${reply.name} has an object at ${path}, not a cursor. Correct paginate.cursor.`);
    }
    const following = withParameter(request, settings, cursor);
    // A feed that is caught up answers with nothing, and the cursor to try again later.
    const isCaughtUp = !hasMore && count === 0 && following.label === page.request.label;
    return isCaughtUp ? undefined : following;
  },
});
