import { type ReactNode, useEffect, useId, useRef } from "react";
import { Button } from "./button.js";

interface Props {
  readonly title: string;
  /** The words on the button that submits it. */
  readonly confirm: string;
  readonly disabled?: boolean;
  readonly onConfirm: () => void;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** A modal form, open for as long as it is rendered. The browser traps the focus, and closes it on Escape. */
export function Dialog({ title, confirm, disabled, onConfirm, onClose, children }: Props): ReactNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => opener?.focus();
  }, []);
  return (
    <dialog ref={dialog} className="dialog" aria-labelledby={id} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!disabled) onConfirm();
        }}
      >
        <h2 id={id}>{title}</h2>
        {children}
        <footer className="row">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={disabled}>
            {confirm}
          </Button>
        </footer>
      </form>
    </dialog>
  );
}
