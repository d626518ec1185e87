/** The flags of every pattern in a contract. */
export const PATTERN_FLAGS = 'mu';

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
