import { relative } from 'node:path';
import { createColors } from 'picocolors';
import { escaped, inert, oneLine } from '../library/inert';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

/** Colours for standard output. */
export const colors = createColors(
  !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY === true && TERM !== 'dumb'),
);

/** A path as the user would type it. */
export function shown(path: string): string {
  return oneLine(relative(process.cwd(), path) || '.');
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Prints, and waits until the system has taken it. If it does not, the stream's error ends the process. */
export function deliver(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${text}\n`, (error) => error ?? resolve()));
}

/** The escapes of `inert` are JSON's own, so the value is unchanged. Some readers split lines at U+2028 too. */
export function jsonLine(value: unknown): string {
  return inert(JSON.stringify(value)).replace(/[\u2028\u2029]/g, escaped);
}

export function printJson(value: unknown): void {
  print(jsonLine(value));
}

/** For whatever is not a result. */
export function note(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

/** False when there is no terminal to ask on. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const { createInterface } = await import('node:readline/promises');
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(es)?$/i.test((await prompt.question(`${inert(question)} [y/N] `)).trim());
  } catch {
    // Ctrl+C or Ctrl+D.
    return false;
  } finally {
    prompt.close();
  }
}

export function indent(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(spaces));
}

export function coloredDiff(diff: string): string {
  const paint = (line: string): string =>
    line.startsWith('+') ? colors.green(line) : line.startsWith('-') ? colors.red(line) : colors.dim(line);
  // `patch` needs the line ends of a CRLF file as they are.
  return diff
    .split('\n')
    .map((line) => (line.endsWith('\r') ? `${paint(inert(line.slice(0, -1)))}\r` : paint(inert(line))))
    .join('\n');
}
