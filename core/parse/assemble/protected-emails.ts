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

/** Both forms have one of these. V8 skips through a text by the first eight characters, so these are the rarest eight. */
const EMAIL_CLUE = /-cfemail|cgi\/l\/em/;
const PROTECTED_LINK = /\/cdn-cgi\/l\/email-protection(?:#(.*))?$/;

export function decodeProtectedEmails(document: Document): void {
  if (!EMAIL_CLUE.test(document.source)) return;
  // Decoding may take elements out.
  document.knownElements = undefined;
  for (const element of descendantsOf(document)) {
    const isDecoded = decodeLink(element) && decodeText(element);
    if (!isDecoded) document.missingParts.push({ element, cause: 'email' });
  }
}

/** False if the link is protected and cannot be decoded. */
function decodeLink(element: Element): boolean {
  if (element.name !== 'a') return true;
  const { attrs } = element.tag;
  const index = attrs.findIndex(({ name }) => name === 'href');
  const match = PROTECTED_LINK.exec(attrs[index]?.value ?? '');
  if (match?.[1]) {
    const address = addressOf(match[1]);
    if (address === undefined) return false;
    attrs[index] = { name: 'href', value: `mailto:${address}` };
  } else if (match && element.attribute('data-cfemail') !== undefined) {
    // The address was plain text before it was protected.
    attrs.splice(index, 1);
  }
  return true;
}

/** False if the element's text is protected and cannot be decoded. */
function decodeText(element: Element): boolean {
  const hex = element.attribute('data-cfemail');
  if (hex === undefined) return true;
  const address = addressOf(hex);
  if (address === undefined) return false;
  const { start, end } = rangeOf(element);
  childNodesOf(element).forEach(detach);
  insert(element, new DerivedText(address, start, end, true));
  return true;
}

/** The first byte is the key, with which each other one is combined by XOR. */
function addressOf(hex: string): string | undefined {
  if (!/^(?:[\da-f]{2}){2,}$/i.test(hex)) return undefined;
  const bytes = Buffer.from(hex, 'hex');
  const plain = Buffer.from(bytes.subarray(1).map((byte) => byte ^ bytes[0]!));
  return isUtf8(plain) ? decodeHTMLAttribute(plain.toString()) : undefined;
}
