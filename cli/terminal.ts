import { fstatSync, writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { createColors } from 'picocolors';
import { lazy } from '../core/memo';
import { withoutSecrets } from '../core/url';
import { escaped } from '../core/wording';
import { inert, oneLine } from '../library/inert';
import { reasonOf, relativePath } from '../project/files';
import { INTERNAL_ERROR, OUTPUT_CLOSED } from './exit';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

/** Colours for standard output. */
export const colors = createColors(
  !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY === true && TERM !== 'dumb'),
);

/** A path as the user would type it. */
export function shown(path: string): string {
  return oneLine(relativePath('.', path) || '.');
}

/** For a command that is suggested: whatever a page wrote stays one argument. */
export function shellWord(text: string): string {
  return /^[\w./:@%+=,-]+$/.test(text) ? text : `'${oneLine(text).replaceAll("'", "'\\''")}'`;
}

const isOutputStream = lazy(() => {
  const output = fstatSync(process.stdout.fd);
  return process.stdout.isTTY || output.isFIFO() || output.isSocket();
});

/** Everything for standard output goes through here. If the system does not take it all, the process ends. */
export function writeOutput(output: string | Uint8Array, onTaken?: () => void): void {
  if (isOutputStream()) {
    process.stdout.write(output, (error) => (error ? endForLostOutput(error) : onTaken?.()));
    return;
  }
  try {
    // Node's own stream for a file ignores a short write, which is how a disk fills up.
    writeFileSync(process.stdout.fd, output);
  } catch (error) {
    endForLostOutput(error as Error);
  }
  onTaken?.();
}

export function endForLostOutput(error: NodeJS.ErrnoException): never {
  if (error.code === 'EPIPE') process.exit(OUTPUT_CLOSED);
  note(`Cannot write the output: ${reasonOf(error)}.`);
  process.exit(INTERNAL_ERROR);
}

export function print(text: string): void {
  writeOutput(`${text}\n`);
}

/** Prints, and waits until the system has taken it. */
export function deliver(text: string): Promise<void> {
  return new Promise((resolve) => writeOutput(`${text}\n`, resolve));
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

/** For text that is inert already, and has the colours of standard output. */
export function notePainted(text: string): void {
  process.stderr.write(`${process.stderr.isTTY ? text : stripVTControlCharacters(text)}\n`);
}

/** A URL that was given in the wrong place is echoed as a command, a file's name or an option's value. */
export function withoutSecretsInUrls(message: string): string {
  return message.replace(/\b[a-z][a-z\d+.-]{1,30}:\/\/\S*[^\s'".:,]/gi, withoutSecrets);
}

/** False when there is no terminal to ask on. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const { createInterface } = await import('node:readline/promises');
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  // When the input ends, the question may never be settled.
  const closed = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  try {
    return /^y(es)?$/i.test((await Promise.race([prompt.question(`${inert(question)} [y/N] `), closed])).trim());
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
