import { escapeUTF8 } from 'entities/escape';
import { escaped } from '../../core/wording';

/** XML has no way to hold control characters, lone surrogates or U+FFFE and U+FFFF, so they are spelled out. */
export function xml(text: string): string {
  return escapeUTF8(text.replace(/[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu, escaped));
}
