import ky, { HTTPError } from "ky";

/** The longest that a receiver can hold up a run, with all retries. */
const PATIENCE_MS = 5000;
const PATIENCE_ONCE_CANCELLED_MS = 1000;

function reasonOf(error: unknown): string {
  if (error instanceof HTTPError) return `it answered ${error.response.status}`;
  const cause = (error as { cause?: { code?: string; message?: string } }).cause;
  return cause?.code ?? cause?.message ?? "the request could not be made";
}

/** Posts `body`. A failure's message holds neither the address, which is often the secret, nor the reply. */
export async function postJson(url: string, body: unknown, cancelled?: AbortSignal, bearer?: string): Promise<void> {
  const address = new URL(url);
  const login = decodeURIComponent(`${address.username}:${address.password}`);
  const basic = login === ":" ? undefined : `Basic ${Buffer.from(login).toString("base64")}`;
  address.username = address.password = "";

  const patience = new AbortController();
  const giveUpIn = (milliseconds: number): NodeJS.Timeout => setTimeout(() => patience.abort(), milliseconds).unref();
  const hurry = (): void => void giveUpIn(PATIENCE_ONCE_CANCELLED_MS);
  const timer = giveUpIn(cancelled?.aborted ? PATIENCE_ONCE_CANCELLED_MS : PATIENCE_MS);
  cancelled?.addEventListener("abort", hurry);
  try {
    const response = await ky.post(address, {
      json: body,
      headers: { authorization: bearer ? `Bearer ${bearer}` : basic },
      // Following a redirect would turn the POST into a GET, and drop the message without a word.
      redirect: "manual",
      retry: { limit: 2, methods: ["post"], delay: (attempt) => 100 * attempt, maxRetryAfter: 2000 },
      timeout: false,
      signal: patience.signal,
    });
    await response.body?.cancel();
  } catch (error) {
    throw new Error(patience.signal.aborted ? "it did not answer in time" : reasonOf(error));
  } finally {
    clearTimeout(timer);
    cancelled?.removeEventListener("abort", hurry);
  }
}
