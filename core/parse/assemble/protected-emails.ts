// Cloudflare's e-mail protection, which writes an address in hexadecimal and shows "[email protected]" in its place.
import { isUtf8 } from 'node:buffer';
import { decodeHTMLAttribute } from 'entities/decode';
import {
  childNodesOf,
  DerivedText,
  detach,
  type Document,
  descendantsOf,
  type Element,
  insert,
  rangeOf,
} from '../tree';

/**
 * Protected links and protected text each contain one of these strings. V8 scans by a pattern's first eight characters,
 * so we chose the rarest eight.
 */
const EMAIL_PREFILTER = /-cfemail|cgi\/l\/em/;
const PROTECTED_LINK = /\/cdn-cgi\/l\/email-protection(?:#(.*))?$/;

export function decodeProtectedEmails(document: Document): void {
  if (!EMAIL_PREFILTER.test(document.source)) return;
  // Decoding may remove elements, so the cached list is dropped.
  document.cachedElements = undefined;
  for (const element of descendantsOf(document)) {
    const isDecoded = decodeLink(element) && decodeText(element);
    if (!isDecoded) document.missingParts.push({ element, cause: 'email' });
  }
}

/** Restores a protected `href`. Returns false if the link is protected and cannot be decoded. */
function decodeLink(element: Element): boolean {
  if (element.name !== 'a') return true;
  const { attrs } = element.tag;
  const index = attrs.findIndex(({ name }) => name === 'href');
  const match = PROTECTED_LINK.exec(attrs[index]?.value ?? '');
  if (match?.[1]) {
    const address = decodeAddress(match[1]);
    if (address === undefined) return false;
    attrs[index] = { name: 'href', value: `mailto:${address}` };
  } else if (match && element.attribute('data-cfemail') !== undefined) {
    // The address was plain text before it was protected.
    attrs.splice(index, 1);
  }
  return true;
}

/** Restores a protected address in the element's text. Returns false if the address cannot be decoded. */
function decodeText(element: Element): boolean {
  const hex = element.attribute('data-cfemail');
  if (hex === undefined) return true;
  const address = decodeAddress(hex);
  if (address === undefined) return false;
  const { start, end } = rangeOf(element);
  childNodesOf(element).forEach(detach);
  insert(element, new DerivedText(address, start, end, true));
  return true;
}

/** Decodes an address. The first byte is the key, and each remaining byte is XORed with the key. */
function decodeAddress(hex: string): string | undefined {
  if (!/^(?:[\da-f]{2}){2,}$/i.test(hex)) return undefined;
  const bytes = Buffer.from(hex, 'hex');
  const plain = Buffer.from(bytes.subarray(1).map((byte) => byte ^ bytes[0]!));
  return isUtf8(plain) ? decodeHTMLAttribute(plain.toString()) : undefined;
}
