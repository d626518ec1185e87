// The exit codes that do not come from a result's status.
export const USAGE_ERROR = 2;
export const HOOK_FAILED = 9;
/** An internal error must not exit with 1, which means `contract-failed`. */
export const INTERNAL_ERROR = 70;
/** What a shell reports for a program ended by SIGPIPE. */
export const OUTPUT_CLOSED = 141;

export const EXIT_HELP = `
Exit codes:
  0 ok or empty        1 contract-failed    2 wrong call or invalid contract
  3 transport-failed   4 invalid-input      5 decode-failed
  6 parse-failed       7 error-page         8 needs-browser
  9 the --on-change or --on-recovery command failed`;

/** Wraps a command so that its return value becomes the exit code. */
export function withExitCode<A extends unknown[]>(
  command: (...args: A) => number | Promise<number>,
): (...args: A) => Promise<void> {
  return async (...args) => void (process.exitCode = await command(...args));
}
