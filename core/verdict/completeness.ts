// Detects that part of a page's text is missing. Both checking and extracting run these tests.
import type { Config } from '../contract/schema';
import { type Finding, finding } from '../findings/findings';
import { ancestorsOf, type Element, parentOf, startTagOf } from '../parse/tree';
import { selectAll } from '../select/select';
import { concealerOf } from '../text/concealed';
import { damageFindings, type CheckPurpose } from '../text/damage';
import type { PageText } from '../text/page-text';
import { DEFAULT_SKIP } from '../text/rules';
import { resolveUrl, withoutSecrets } from '../url';
import { DATA, isLongText, RULE, shortPageOf, totalLengthOf, withDescendants } from './short-page';
import { UNSEEN_CAPTCHAS } from './walls';

/** Enough text for a heading, and a sentence or two that introduce the frame. */
export const MAX_FRAME_PAGE_TEXT = 200;
/** The minimum width and height in pixels. A smaller frame is a button, a banner or a counter. */
const MIN_FRAME_SIZE = 100;
/** Matches the content type or URL of media, which has no text to read. */
const MEDIA = /^(?:image|audio|video)\/|flash$|\.(?:svg|png|gif|jpe?g|webp|swf|mp[34]|wav)(?:[?#]|$)/i;

export function completenessFindings(page: PageText, config: Config, purpose: CheckPurpose): Finding[] {
  const findings = [...damageFindings(page, purpose), ...missingPartFindings(page, purpose)];
  const frame = config.builtInSigns && purpose !== 'fields' ? loneFrameOf(page) : undefined;
  if (frame) {
    const address = withoutSecrets(resolveUrl(frameUrlOf(frame)!, page.baseUrl()) ?? frameUrlOf(frame)!);
    findings.push(finding('frame-page', { address }, { range: startTagOf(frame) }));
  }
  const [link] = page.rendering.relativeLinks;
  if (link) findings.push(finding('relative-link', {}, { rule: 'text.links', range: startTagOf(link) }));
  return findings;
}

/** Reports the first replacement character in the text. Call it if `onDecodeError: replace` has replaced some bytes. */
export function undecodableTextFindings(page: PageText): Finding[] {
  const start = page.text.indexOf('\ufffd');
  if (start < 0) return [];
  const range = page.sourceRange({ start, end: start + 1 });
  return [finding('undecodable-text', {}, { rule: 'input.onDecodeError', range })];
}

/**
 * Reports the first missing streamed part that the contract does not skip. For a contract with fields, parts outside
 * `text.root` count too, because fields can read there.
 */
function missingPartFindings({ document, roots, rules }: PageText, purpose: CheckPurpose): Finding[] {
  if (document.missingParts.length === 0) return [];
  const read = new Set<Element | undefined>(purpose === 'fields' ? [undefined, ...roots] : roots);
  for (const element of document.elements) {
    if (read.has(parentOf(element)) && (rules.skipRule(element) ?? DEFAULT_SKIP) === DEFAULT_SKIP) read.add(element);
  }
  const part = document.missingParts.find(({ element }) => read.has(element));
  return part ? [finding('missing-part', { cause: part.cause }, { range: startTagOf(part.element) })] : [];
}

/** Returns the page's frame, if the page has little else to read. */
function loneFrameOf(page: PageText): Element | undefined {
  if (page.isRootMissing) return undefined;
  const { text } = page.normalized();
  if (isLongText(text)) return undefined;
  if (!text) {
    const frame = selectAll(page.document, 'frameset frame', RULE).findLast(frameUrlOf);
    if (frame) return frame;
  }
  const frames = [
    ...page.rendering.skipped.flatMap(({ element, rule }) =>
      element.name === 'iframe' && rule === DEFAULT_SKIP ? element : [],
    ),
    ...page.document.elements.filter((element) => isEmbeddedDocument(page, element)),
  ].filter(isContentFrame);
  // Count only the text outside the site's header and footer, which may have more text than the page itself.
  const short = frames.length > 0 ? shortPageOf(page) : undefined;
  if (!short) return text.length <= MAX_FRAME_PAGE_TEXT ? frames[0] : undefined;
  const inRoots = withDescendants(short, [...page.roots]);
  const mainPassages = short.passages.filter(({ parent, isInMargin }) => inRoots.has(parent) && !isInMargin);
  const inData = withDescendants(
    short,
    short.find(DATA).filter(({ name }) => name !== 'article'),
  );
  if (totalLengthOf(mainPassages) > MAX_FRAME_PAGE_TEXT) return undefined;
  if (mainPassages.some(({ parent, control }) => !control && inData.has(parent))) return undefined;
  const concealed = [...short.contexts.keys()].filter((element) => concealerOf(element)?.kind === 'hidden');
  const hidden = withDescendants(short, [...concealed, ...short.find(UNSEEN_CAPTCHAS)]);
  return frames.find((frame) => !short.contexts.get(frame)?.isInMargin && !hidden.has(frame));
}

/** True for an `object` or `embed` within the extracted text that shows a page or a PDF, as an `iframe` does. */
function isEmbeddedDocument({ roots, rules }: PageText, element: Element): boolean {
  if (element.name !== 'object' && element.name !== 'embed') return false;
  if (MEDIA.test(element.attribute('type') ?? '') || MEDIA.test(frameUrlOf(element) ?? '')) return false;
  const selfAndAncestors = [element, ...ancestorsOf(element)];
  return (
    [...roots].some((root) => selfAndAncestors.includes(root)) && !selfAndAncestors.some((each) => rules.skipRule(each))
  );
}

function isContentFrame(frame: Element): boolean {
  const style = frame.attribute('style') ?? '';
  const isSmall = ['width', 'height'].some((side) => {
    const size = new RegExp(`(?:^|[;\\s])${side}\\s*:([^;]*)`, 'i').exec(style)?.[1] ?? frame.attribute(side) ?? '';
    return Number(/^\s*(\d+)(?:px)?\s*$/i.exec(size)?.[1]) < MIN_FRAME_SIZE;
  });
  return frameUrlOf(frame) !== undefined && !isSmall && !concealerOf(frame);
}

/** Returns a frame's URL. A lazily loaded frame has it in `data-src`, and an `object` has it in `data`. */
function frameUrlOf(frame: Element): string | undefined {
  return [frame.attribute('src'), frame.attribute('data-src'), frame.attribute('data')]
    .map((address) => address?.trim())
    .find((address) => address && !/^(?:about|javascript):/i.test(address));
}
