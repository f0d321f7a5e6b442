import { useSyncExternalStore } from "react";

/** A value that components follow, and that code outside them can read and set. */
export interface Shared<Value> {
  get(): Value;
  set(value: Value): void;
  use(): Value;
}

export function shared<Value>(initial: Value, onSet?: (value: Value) => void): Shared<Value> {
  let current = initial;
  const listeners = new Set<() => void>();
  const get = (): Value => current;
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  return {
    get,
    set(value: Value): void {
      current = value;
      onSet?.(value);
      for (const listener of listeners) listener();
    },
    use: function useShared(): Value {
      return useSyncExternalStore(subscribe, get);
    },
  };
}

/** Shared text that the browser remembers. It is empty until it is set. */
export function stored(name: string): Shared<string> {
  const key = `onefold.${name}`;
  return shared(localStorage.getItem(key) ?? "", (value) => localStorage.setItem(key, value));
}
