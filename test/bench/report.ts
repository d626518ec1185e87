// Formats the benchmark's figures.
export const ms = (time: number) => `${time.toFixed(time < 100 ? 1 : 0)} ms`;
export const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 2 : 0)} MB`;
export const times = (ratio: number) => `${ratio.toFixed(2)}x`;

/** Prints one line of the report. A missed target sets the exit code to 1. */
export function report(what: string, figure: string, isMet?: boolean) {
  console.log(`  ${isMet === undefined ? '      ' : isMet ? 'met   ' : 'MISSED'} ${what.padEnd(46)} ${figure}`);
  if (isMet === false) process.exitCode = 1;
}
