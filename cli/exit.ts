// The exit codes that are no verdict.
export const WRONG_CALL = 2;
export const HOOK_FAILED = 9;
/** Not 1, which would pass for a verdict. */
export const INTERNAL_ERROR = 70;
/** What a shell reports for a program ended by SIGPIPE. */
export const OUTPUT_CLOSED = 141;

export const EXIT_HELP = `
Exit codes:
  0 ok or empty        1 contract-failed    2 wrong call or invalid contract
  3 transport-failed   4 invalid-input      5 decode-failed
  6 parse-failed       7 error-page         8 needs-browser
  9 the --on-change or --on-recovery command failed`;

/** Makes a command's return value the exit code. */
export function exiting<A extends unknown[]>(
  command: (...args: A) => number | Promise<number>,
): (...args: A) => Promise<void> {
  return async (...args) => void (process.exitCode = await command(...args));
}
