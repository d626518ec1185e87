// Detects broken markup that silently loses text: a skipped element that extends past where it was meant to end.
import { type Finding, finding } from '../findings/findings';
import { nameSet, OPTIONAL_END_TAGS, SKIPPED_ELEMENTS, VOID_ELEMENTS } from '../parse/element-names';
import { type Element, firstChildOf, type Node, nodeAfter, rawTextOf, startTagOf } from '../parse/tree';
import { lineAndColumnAt } from '../range';
import type { PageText } from './page-text';
import { DEFAULT_SKIP } from './rules';

const MAX_WARNINGS = 20;
/** These elements contain whatever they swallowed as unparsed markup. */
const RAW_TEXT = nameSet('script style title iframe noscript noembed noframes');
/** The text in these SVG elements belongs to the image. */
const SVG_TEXT = nameSet('desc text metadata');
/** Comments, scripts and styles with their content, and other tags. */
const MARKUP = /<!--(?:(?!-->)[^])*(?:-->)?|<(script|style)\b(?:(?!<\/\1)[^])*|<[^<>]*>/gi;
/** Tags without text that a field may read. */
const DATA_TAG = /<(?:meta|a|img|input|time|data)\s|<script[^<>]*json/i;

/**
 * What the caller reads from the page. `extract`: the text that a browser shows, so content that a browser also hides
 * is not lost. `text`: all of the page's text. `fields`: all text, and also tags without text, such as `<meta>`.
 */
export type CheckPurpose = 'extract' | 'text' | 'fields';

type DamageCode = 'self-closing-ignored' | 'unclosed-skip' | 'swallowed-text';

/** Returns a warning for each damaged element, and a doubt for the first damaged element that swallowed content. */
export function damageFindings({ rendering, document }: PageText, purpose: CheckPurpose): Finding[] {
  const damaged = rendering.skipped.filter(({ element }) => hasIgnoredSelfClosing(element) || isUnclosed(element));
  const findingFor = (code: DamageCode, { element, rule }: (typeof damaged)[number]): Finding =>
    finding(
      code,
      { name: element.name, line: lineAndColumnAt(document.source, element.end).line },
      { rule: rule === DEFAULT_SKIP ? undefined : rule, range: startTagOf(element) },
    );
  const warnings = damaged
    .slice(0, MAX_WARNINGS)
    .map((skip) => findingFor(hasIgnoredSelfClosing(skip.element) ? 'self-closing-ignored' : 'unclosed-skip', skip));
  const lossy = damaged.find(
    ({ element }) =>
      !(purpose === 'extract' && SKIPPED_ELEMENTS.has(element.name)) && hasSwallowedContent(element, purpose),
  );
  return lossy ? [findingFor('swallowed-text', lossy), ...warnings] : warnings;
}

function hasIgnoredSelfClosing(element: Element): boolean {
  return element.isHtml && element.tag.selfClosing === true && element.first !== null;
}

function isUnclosed(element: Element): boolean {
  if (element.endTagStart >= 0 || element.isImplied || element.tag.selfClosing) return false;
  return !VOID_ELEMENTS.has(element.name) && !OPTIONAL_END_TAGS.has(element.name);
}

/** True if the element contains something that may have been meant to follow the element. */
function hasSwallowedContent(element: Element, purpose: CheckPurpose): boolean {
  if (element.isHtml && RAW_TEXT.has(element.name)) {
    const markup = rawTextOf(element);
    // In `<script/>code</script>`, the end tag belongs to this element, so nothing was swallowed.
    if (element.endTagStart >= 0 && !markup.toLowerCase().includes(`<${element.name}`)) return false;
    return markup.replace(MARKUP, '').trim() !== '' || (purpose === 'fields' && DATA_TAG.test(markup));
  }
  for (let node: Node | null = element.first; node;) {
    if (node.kind === 'text' && node.value.trim()) return true;
    const isSkipped: boolean =
      node.kind === 'element' && (SKIPPED_ELEMENTS.has(node.name) || (!node.isHtml && SVG_TEXT.has(node.name)));
    node = (isSkipped ? null : firstChildOf(node)) ?? nodeAfter(node, element);
  }
  return false;
}
