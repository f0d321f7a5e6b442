import { Moon, Sun, SunMoon } from "lucide-react";
import { type ReactNode, useLayoutEffect } from "react";
import { Button } from "../ui/button.js";
import { stored } from "../ui/shared.js";

const THEMES = [
  { name: "system", icon: SunMoon },
  { name: "light", icon: Sun },
  { name: "dark", icon: Moon },
];

const chosen = stored("theme");

export function ThemeButton(): ReactNode {
  const wanted = chosen.use();
  const theme = THEMES.find(({ name }) => name === wanted) ?? THEMES[0];
  const next = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length];
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme.name;
  }, [theme]);
  const label = `Colours: ${theme.name}. Switch to ${next.name}`;
  return <Button look="quiet" icon={theme.icon} label={label} onClick={() => chosen.set(next.name)} />;
}
