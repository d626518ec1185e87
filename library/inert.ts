import { escapeCodeUnit } from '../core/wording';

/**
 * Escapes control characters for a terminal, so that page text, contract text and file names cannot move the cursor,
 * change the window title or reverse a line's direction.
 */
export function escapeForTerminal(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, escapeCodeUnit);
}

/** Like `escapeForTerminal`, but also escapes line breaks, with which a name could fake a line of the report. */
export function escapeAsOneLine(text: string): string {
  return escapeForTerminal(text).replaceAll('\n', escapeCodeUnit);
}
