import { escapeUTF8 } from 'entities/escape';
import { escapeCodeUnit } from '../../core/wording';

/**
 * Escapes text for XML. Control characters, lone surrogates, U+FFFE and U+FFFF are not allowed in XML, so they become
 * visible escapes.
 */
export function escapeXml(text: string): string {
  return escapeUTF8(text.replace(/[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu, escapeCodeUnit));
}
