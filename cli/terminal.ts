// Terminal input and output: printing, colours, escaping and confirmation prompts.
import { fstatSync, writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { createColors } from 'picocolors';
import { lazy } from '../core/memo';
import { withoutSecrets } from '../core/url';
import { escapeCodeUnit } from '../core/wording';
import { escapeForTerminal, escapeAsOneLine } from '../library/inert';
import { reasonOf, relativePath } from '../project/files';
import { INTERNAL_ERROR, OUTPUT_CLOSED } from './exit';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

/** Colours for standard output. */
export const colors = createColors(
  !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY === true && TERM !== 'dumb'),
);

/** Formats a path as the user would type it: relative to the working folder. */
export function displayPath(path: string): string {
  return escapeAsOneLine(relativePath('.', path) || '.');
}

/** Quotes text for a suggested shell command, so that text from a page always stays one argument. */
export function shellQuote(text: string): string {
  return /^[\w./:@%+=,-]+$/.test(text) ? text : `'${escapeAsOneLine(text).replaceAll("'", "'\\''")}'`;
}

const isOutputStream = lazy(() => {
  const output = fstatSync(process.stdout.fd);
  return process.stdout.isTTY || output.isFIFO() || output.isSocket();
});

/**
 * All writes to standard output go through this function. If the output cannot be written in full, the process exits.
 */
export function writeOutput(output: string | Uint8Array, onWritten?: () => void): void {
  if (isOutputStream()) {
    process.stdout.write(output, (error) => (error ? exitOnOutputError(error) : onWritten?.()));
    return;
  }
  try {
    // Node's stream for a file ignores a short write, which is what happens when the disk fills up.
    writeFileSync(process.stdout.fd, output);
  } catch (error) {
    exitOnOutputError(error as Error);
  }
  onWritten?.();
}

export function exitOnOutputError(error: NodeJS.ErrnoException): never {
  if (error.code === 'EPIPE') process.exit(OUTPUT_CLOSED);
  note(`Cannot write the output: ${reasonOf(error)}.`);
  process.exit(INTERNAL_ERROR);
}

export function print(text: string): void {
  writeOutput(`${text}\n`);
}

/** Prints a line, and waits until the operating system has accepted it. */
export function printAndWait(text: string): Promise<void> {
  return new Promise((resolve) => writeOutput(`${text}\n`, resolve));
}

/**
 * Serialises a value as one line. `inert` uses JSON escapes, so the value is unchanged. U+2028 and U+2029 are escaped
 * because some readers split lines at them.
 */
export function jsonLine(value: unknown): string {
  return escapeForTerminal(JSON.stringify(value)).replace(/[\u2028\u2029]/g, escapeCodeUnit);
}

export function printJson(value: unknown): void {
  print(jsonLine(value));
}

/** Prints to standard error. Use this for anything that is not a result. */
export function note(text: string): void {
  process.stderr.write(`${escapeForTerminal(text)}\n`);
}

/**
 * Like `note`, for coloured text whose control characters are already escaped. Colours are removed unless standard
 * error is a terminal.
 */
export function noteColored(text: string): void {
  process.stderr.write(`${process.stderr.isTTY ? text : stripVTControlCharacters(text)}\n`);
}

/**
 * Redacts the URLs in a message. A URL passed as the wrong argument is echoed in errors about commands, files or
 * options.
 */
export function withoutSecretsInUrls(message: string): string {
  return message.replace(/\b[a-z][a-z\d+.-]{1,30}:\/\/\S*[^\s'".:,]/gi, withoutSecrets);
}

/** Asks a yes/no question. Returns false if there is no terminal. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const { createInterface } = await import('node:readline/promises');
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  // If the input ends, the promise from `question` may never settle.
  const closed = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  try {
    return /^y(es)?$/i.test(
      (await Promise.race([prompt.question(`${escapeForTerminal(question)} [y/N] `), closed])).trim(),
    );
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
  // Keep each CR unescaped, because `patch` needs the line endings of a CRLF file.
  return diff
    .split('\n')
    .map((line) =>
      line.endsWith('\r') ? `${paint(escapeForTerminal(line.slice(0, -1)))}\r` : paint(escapeForTerminal(line)),
    )
    .join('\n');
}
