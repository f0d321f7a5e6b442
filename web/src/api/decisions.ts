import type { DecisionStatus } from "../../../src/app/project/results.js";
import { messageOf } from "../../../src/core/errors.js";
import type { DecisionRequest } from "../../../src/server/requests.js";
import { stewardName } from "../shell/steward.js";
import { toast } from "../ui/toast.js";
import { post } from "./client.js";
import { refresh } from "./queries.js";

type WithoutName<Request> = Request extends unknown ? Omit<Request, "by"> : never;

export type Proposal = WithoutName<DecisionRequest>;

/** Posts in the steward's name. Gives nothing if they are asked for it and decline. */
async function signed(path: string, body: object = {}): Promise<DecisionStatus | undefined> {
  const by = await stewardName();
  return by ? post<DecisionStatus>(path, { ...body, by }).finally(() => void refresh()) : undefined;
}

export function decide(proposal: Proposal): Promise<DecisionStatus | undefined> {
  return signed("decisions", proposal);
}

/** Tells the steward how it went, and gives whether the decision was undone. */
export async function undo(decision: number): Promise<boolean> {
  try {
    const undone = await signed(`decisions/${decision}/undo`);
    if (undone) toast("good", "The decision was undone.");
    return undone !== undefined;
  } catch (error) {
    toast("bad", messageOf(error));
    return false;
  }
}
