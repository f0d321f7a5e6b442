import "@fontsource-variable/inter";
import "./styles/base.css";
import "./styles/content.css";
import "./styles/controls.css";
import "./styles/table.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queries } from "./api/queries.js";
import { takeTokenFromLink } from "./api/token.js";
import { App } from "./shell/app.js";

takeTokenFromLink();
// A new link pasted into an open tab changes only what follows the #.
addEventListener("hashchange", takeTokenFromLink);

createRoot(document.getElementById("app") as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
);
