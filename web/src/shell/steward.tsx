import { type ReactNode, useState } from "react";
import { Dialog } from "../ui/dialog.js";
import { shared, stored } from "../ui/shared.js";

export const steward = stored("steward");

/** While the dialog is open: what to call when it closes. */
const asking = shared<(() => void) | undefined>(undefined);

export function askForName(): Promise<void> {
  return new Promise((resolve) => asking.set(resolve));
}

/** Asks the first time. It is empty if the steward declines. */
export async function stewardName(): Promise<string> {
  if (!steward.get()) await askForName();
  return steward.get();
}

function NameForm({ onClose }: { readonly onClose: () => void }): ReactNode {
  const [name, setName] = useState(steward.get());
  function save(): void {
    steward.set(name.trim());
    onClose();
  }
  return (
    <Dialog title="Who is deciding?" confirm="Save" disabled={!name.trim()} onConfirm={save} onClose={onClose}>
      <p className="muted">Your name is kept with each decision, so that colleagues know whom to ask.</p>
      <label className="field">
        Your name
        <input
          className="input"
          autoComplete="name"
          maxLength={100}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </label>
    </Dialog>
  );
}

export function StewardDialog(): ReactNode {
  const done = asking.use();
  function close(): void {
    asking.set(undefined);
    done?.();
  }
  return done && <NameForm onClose={close} />;
}
