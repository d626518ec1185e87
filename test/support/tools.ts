/** True if the tool that a test suite needs was found. A missing tool prints a prominent notice, or throws under CI. */
export function isAvailable(tool: unknown, suite: string, needs: string): boolean {
  if (tool) return true;
  const message = `${suite} needs ${needs}.`;
  if (process.env.CI) throw new Error(message);
  process.stderr.write(`\n${'!'.repeat(78)}\n!! SKIPPED: ${message}\n${'!'.repeat(78)}\n\n`);
  return false;
}
