import { escapeUTF8 } from 'entities/escape';

/** XML has no way to hold control characters, lone surrogates or U+FFFE and U+FFFF, so they are spelled out. */
export function xml(text: string): string {
  const spelled = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return escapeUTF8(text.replace(/[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu, spelled));
}
