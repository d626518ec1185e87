// Whether a redirect has led to another page, and to which.
import { RANDOM_VALUE, REDACTED, secrecyOf, withoutSecrets } from '../core/url';

/** What a signed link carries beside its signature, and renews with it. */
export const SIGNING_PARAMETER = /^(?:x-amz-.*|x-goog-.*|expires)$/i;
const TRACKING_PARAMETER = /^utm_/i;
const TIMESTAMP = /^\d{10,}$/;
/** Too short to be a session. On another path, `sid=1001` names a story. */
const SERIAL_NUMBER = /^\d{1,9}$/;
const INDEX_FILE = /^(?:index|default)\.\w+$/;

/**
 * The page that a request ended at, without what differs from visit to visit. Undefined if it is the page that was
 * asked for, under another scheme or spelling, or with a session added.
 */
export function redirectTargetOf(asked: string, final: string): string | undefined {
  if (!URL.canParse(asked) || !URL.canParse(final)) return undefined;
  const [from, to] = [new URL(withoutSecrets(asked)), new URL(withoutSecrets(final))];
  // Another scheme has another port.
  const ignoresPort = from.protocol !== to.protocol;
  const isSamePage = pageNameOf(from, from, ignoresPort) === pageNameOf(to, from, ignoresPort);
  return isSamePage ? undefined : pageNameOf(to, from, false);
}

/** A part that looks random names a page only where the request had a part in its place. */
function pageNameOf(url: URL, asked: URL, ignoresPort: boolean): string {
  const host = (ignoresPort ? url.hostname : url.host).replace(/^www\./, '');
  const askedSegments = segmentsOf(asked);
  const hasAddedSegments = segmentsOf(url).length !== askedSegments.length;
  const segments = segmentsOf(url).filter(
    (segment) => !hasAddedSegments || askedSegments.includes(segment) || !RANDOM_VALUE.test(segment),
  );
  const isOtherPath = segments.join('/') !== askedSegments.join('/');
  const parameters = [...url.searchParams]
    .filter(([name, value]) => (isOtherPath && isSerialNumber(name, value)) || !isPerVisit(name, value, asked))
    .map(([name, value]) => `${name}=${value}`)
    .toSorted();
  return [host, ...segments].join('/') + (parameters[0] ? `?${parameters.join('&')}` : '');
}

function segmentsOf({ pathname }: URL): string[] {
  return pathname
    .toLowerCase()
    .split('/')
    .map((segment) => segment.replace(/;.*/, ''))
    .filter((segment) => segment && !INDEX_FILE.test(segment));
}

function isPerVisit(name: string, value: string, asked: URL): boolean {
  if (value.includes(REDACTED) || SIGNING_PARAMETER.test(name) || TRACKING_PARAMETER.test(name)) return true;
  if (asked.searchParams.has(name)) return false;
  // A log-in page is told where to go back to.
  const isReturnAddress = asked.pathname.length > 1 && value.includes(asked.pathname);
  return isReturnAddress || secrecyOf(name) !== 'public' || RANDOM_VALUE.test(value) || TIMESTAMP.test(value);
}

function isSerialNumber(name: string, value: string): boolean {
  return secrecyOf(name) === 'doubtful' && SERIAL_NUMBER.test(value);
}
