import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface Props extends ComponentProps<"button"> {
  readonly look?: "primary" | "quiet";
  readonly icon?: LucideIcon;
  /** The name of a button that shows only its icon, or whose text alone does not say what it acts on. */
  readonly label?: string;
  /** The key that presses it. */
  readonly shortcut?: string;
}

export function Button({ look, icon: Icon, label, shortcut, children, className, ...rest }: Props): ReactNode {
  return (
    <button
      type="button"
      className={["button", look, className].filter(Boolean).join(" ")}
      aria-label={label}
      title={label}
      aria-keyshortcuts={shortcut}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
    </button>
  );
}
