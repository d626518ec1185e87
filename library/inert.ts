import { escaped } from '../core/wording';

/** Page text, contract text and file names must not be able to move the cursor, retitle the window or flip a line. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, escaped);
}

/** For a name, in which a line break could fake a line of the report. */
export function oneLine(text: string): string {
  return inert(text).replaceAll('\n', escaped);
}
