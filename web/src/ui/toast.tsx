import { X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button } from "./button.js";
import { Notice, type Tone } from "./notice.js";
import { shared } from "./shared.js";

const SHOWN_MS = 5000;

const latest = shared<{ tone: Tone; text: string } | undefined>(undefined);
const dismiss = (): void => latest.set(undefined);

/** Tells how an action went. Good news leaves by itself; the rest stays until it is closed. */
export function toast(tone: Tone, text: string): void {
  latest.set({ tone, text });
}

export function Toasts(): ReactNode {
  const shown = latest.use();
  useEffect(() => {
    if (shown?.tone !== "good") return;
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div className="toasts" role="status">
      {shown && (
        <Notice tone={shown.tone} action={<Button look="quiet" icon={X} label="Close message" onClick={dismiss} />}>
          {shown.text}
        </Notice>
      )}
    </div>
  );
}
