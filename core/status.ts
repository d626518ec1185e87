// The statuses that a check can end with, and the exit code of each.

export const EXIT_CODES = {
  ok: 0,
  empty: 0,
  'contract-failed': 1,
  'transport-failed': 3,
  'invalid-input': 4,
  'decode-failed': 5,
  'parse-failed': 6,
  'error-page': 7,
  'needs-browser': 8,
} as const;

export type Status = keyof typeof EXIT_CODES;

export function passes(status: Status): boolean {
  return EXIT_CODES[status] === 0;
}
