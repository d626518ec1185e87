// Decides whether a redirect led to a different page, and to which page.
import { RANDOM_VALUE, REDACTED, secrecyOf, withoutSecrets } from '../core/url';

/** The parameters that accompany a URL's signature, and that change whenever the signature is renewed. */
export const SIGNING_PARAMETER = /^(?:x-amz-.*|x-goog-.*|expires)$/i;
const TRACKING_PARAMETER = /^utm_/i;
const TIMESTAMP = /^\d{10,}$/;
/** A number that is too short to be a session ID. After a redirect to another path, `sid=1001` identifies a story. */
const SERIAL_NUMBER = /^\d{1,9}$/;
const INDEX_FILE = /^(?:index|default)\.\w+$/;

/**
 * Returns a name for the page that a request ended at, without the parts that vary between visits. Returns undefined if
 * that is the requested page, even with another scheme or spelling, or with a session ID added.
 */
export function redirectTargetOf(requested: string, final: string): string | undefined {
  if (!URL.canParse(requested) || !URL.canParse(final)) return undefined;
  const [from, to] = [new URL(withoutSecrets(requested)), new URL(withoutSecrets(final))];
  // A redirect from http to https changes the port too.
  const ignoresPort = from.protocol !== to.protocol;
  const isSamePage = pageNameOf(from, from, ignoresPort) === pageNameOf(to, from, ignoresPort);
  return isSamePage ? undefined : pageNameOf(to, from, false);
}

/**
 * Normalises a URL for comparison. A random-looking part is kept only if the requested URL had a part in that position.
 */
function pageNameOf(url: URL, requested: URL, ignoresPort: boolean): string {
  const host = (ignoresPort ? url.hostname : url.host).replace(/^www\./, '');
  const requestedSegments = segmentsOf(requested);
  const hasAddedSegments = segmentsOf(url).length !== requestedSegments.length;
  const segments = segmentsOf(url).filter(
    (segment) => !hasAddedSegments || requestedSegments.includes(segment) || !RANDOM_VALUE.test(segment),
  );
  const isOtherPath = segments.join('/') !== requestedSegments.join('/');
  const parameters = [...url.searchParams]
    .filter(([name, value]) => (isOtherPath && isSerialNumber(name, value)) || !variesPerVisit(name, value, requested))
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

function variesPerVisit(name: string, value: string, requested: URL): boolean {
  if (value.includes(REDACTED) || SIGNING_PARAMETER.test(name) || TRACKING_PARAMETER.test(name)) return true;
  if (requested.searchParams.has(name)) return false;
  // A redirect to a log-in page often has the requested path as a parameter, such as `?next=/cases/1`.
  const isReturnAddress = requested.pathname.length > 1 && value.includes(requested.pathname);
  return isReturnAddress || secrecyOf(name) !== 'public' || RANDOM_VALUE.test(value) || TIMESTAMP.test(value);
}

function isSerialNumber(name: string, value: string): boolean {
  return secrecyOf(name) === 'doubtful' && SERIAL_NUMBER.test(value);
}
