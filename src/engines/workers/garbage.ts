/** Below this much resident memory, what is dead is not worth a collection. */
const WORTHWHILE_BYTES = 400 * 2 ** 20;

/**
 * Frees the shared arrays that this thread no longer refers to. The collector does not count their size, and matching
 * makes few objects, so left to itself it would keep gigabytes of them until the process ends.
 */
export async function collectGarbage(): Promise<void> {
  if (process.memoryUsage.rss() < WORTHWHILE_BYTES) return;
  const { Session } = await import("node:inspector/promises");
  const session = new Session();
  session.connect();
  try {
    await session.post("HeapProfiler.collectGarbage");
  } finally {
    session.disconnect();
  }
}
