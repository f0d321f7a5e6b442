import { stored } from "../ui/shared.js";

/** Local storage belongs to one host and port, where a cookie would reach every server on this machine. */
export const token = stored("token");

/** Moves the link's token out of the address, so that it stays out of bookmarks and screen shares. */
export function takeTokenFromLink(): void {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given === null) return;
  history.replaceState(null, "", location.pathname + location.search);
  token.set(encodeURIComponent(given));
}
