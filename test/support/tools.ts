/** Whether a suite can run. A missing tool is said loudly, and under CI it is a failure. */
export function isAvailable(tool: unknown, suite: string, needs: string): boolean {
  if (tool) return true;
  const message = `${suite} needs ${needs}.`;
  if (process.env.CI) throw new Error(message);
  process.stderr.write(`\n${'!'.repeat(78)}\n!! SKIPPED: ${message}\n${'!'.repeat(78)}\n\n`);
  return false;
}
