import { useEffect, useEffectEvent } from "react";

/** Binds single keys, in lower case, for the whole page. They rest while the user types or a dialog is open. */
export function useKeys(actions: Readonly<Record<string, () => unknown>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    const action = actions[event.key?.toLowerCase()];
    // A key that is held down must not answer one pair after another.
    if (!action || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if ((event.target as Element).matches("input, select") || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
