import { Check, CircleSlash, LoaderCircle, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Summary } from "../../../../src/core/summary.js";
import { capitalised } from "../../ui/format.js";
import { Badge, type Tone } from "../../ui/notice.js";

const LOOKS: Record<Summary["status"], { tone: Tone; icon: ReactNode }> = {
  running: { tone: "info", icon: <LoaderCircle className="spin" /> },
  succeeded: { tone: "good", icon: <Check /> },
  failed: { tone: "bad", icon: <X /> },
  interrupted: { tone: "warn", icon: <CircleSlash /> },
};

export function RunStatus({ status }: Pick<Summary, "status">): ReactNode {
  return (
    <Badge tone={LOOKS[status].tone}>
      {LOOKS[status].icon} {capitalised(status)}
    </Badge>
  );
}
