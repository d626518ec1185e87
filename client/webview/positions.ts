import type { Range } from '../../server/protocol';

export function compare(a: Range['start'], b: Range['start']): number {
  return a.line - b.line || a.character - b.character;
}

export function holds(outer: Range, inner: Range): boolean {
  return compare(outer.start, inner.start) <= 0 && compare(inner.end, outer.end) <= 0;
}
