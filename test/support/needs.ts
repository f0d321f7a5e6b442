/** Whether a suite that needs another program can run. Without the program it says so, and in CI it fails. */
export function isAvailable(program, found) {
  if (found) return true;
  if (process.env.CI) throw new Error(`${program} is not installed, and CI must run every suite.`);
  console.warn(`Skipping the suites that need ${program}, which is not installed.`);
  return false;
}
