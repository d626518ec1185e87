import { analyse, type Given, type Input } from '../../core/analyse';
import { defaultContract, parseContract } from '../../core/contract/contract';
import { yamlString } from '../../core/contract/yaml-text';
import { errorsOf, passes } from '../../core/result';
import { selectAll } from '../../core/select/select';
import { PageText } from '../../core/text/page-text';
import { withoutSecrets } from '../../core/url';
import { UserError } from '../../core/user-error';
import { showsUtf8 } from './encoding-fixes';
import { ownUrlOf } from './own-url';
import { lengthFloor, shortened } from './phrases';

/** A shorter heading, such as "News", could be on any site, so a second phrase backs it up. */
const DISTINCTIVE_LENGTH = 20;
const MIN_STEADY_LENGTH = 10;
/** A word with a digit, and a month's name before it. */
const CHANGING = /(?<!\S)(?:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.? (?=\d))?[^\s\d]*\d\S*/;
/** The items of a list come and go, so a phrase is better taken from around them. */
const ITEMS = 'li, tr, article + article, article:has(+ article)';

/** A short, commented contract that holds on the page and would fail on an unrelated one. */
export function starterContract(input: Input, given: Given, fixtures: string[] = []): string {
  const first = analyse(input, defaultContract(), given);
  const isMislabelled = first.result.findings.some(showsUtf8);
  const encodingLines = isMislabelled ? ['input:', '  encoding: utf-8 # the page declares another, but is UTF-8'] : [];
  const { page, result } = isMislabelled
    ? analyse(input, parseContract(['version: 1', ...encodingLines].join('\n')), given)
    : first;
  if (!page || !passes(result.status)) {
    throw new UserError(`A contract cannot start from this page (${result.status}). ${errorsOf(result)[0]!.message}`);
  }
  const content = narrowed(page);
  const url = given.url ?? ownUrlOf(page);
  return [
    '# How text comes out of the page, and what must be true of it.',
    'version: 1',
    ...(fixtures.length > 0 ? [`fixtures: [${fixtures.map(yamlString).join(', ')}]`] : []),
    ...(url ? [`url: ${yamlString(withoutSecrets(url))} # the base for relative links`] : []),
    ...encodingLines,
    ...textLines(content),
    'require: # all must hold; keep to what stays the same from day to day',
    ...evidence(content),
    `  - minLength: ${lengthFloor(content.text)} # about a third of the text on this page`,
    '',
  ].join('\n');
}

/** The page's main region less its navigation, where that still holds a fair share of the text. */
function narrowed(page: PageText): PageText {
  const matches = (selector: string): number => selectAll(page.document, selector, 'text').length;
  const keepsEnough = (candidate: PageText): boolean => candidate.text.length >= page.text.length / 4;
  const root = ['main', '[role=main]'].find((selector) => matches(selector) === 1);
  const candidates = root ? [{ root }, {}] : [{}];
  for (const candidate of candidates) {
    const skip = ['nav', 'footer'].filter((name) => matches('root' in candidate ? `${root} ${name}` : name) > 0);
    const content = new PageText(page.document, { ...page.config, ...candidate, skip }, undefined);
    if (keepsEnough(content)) return content;
  }
  return page;
}

function textLines({ config: { root, skip } }: PageText): string[] {
  const lines = [
    ...(root ? [`  root: ${yamlString(root)} # no match is a failure`] : []),
    ...(skip.length > 0 ? [`  skip: [${[skip].flat().join(', ')}] # left out, like scripts and styles`] : []),
  ];
  return lines.length > 0 ? ['text:', ...lines] : [];
}

function evidence(page: PageText): string[] {
  const title = page.title()?.text.toLowerCase() ?? '';
  const isInTitle = (text: string): boolean => title.includes(text.toLowerCase());
  const headings = page.headings().filter(({ text }) => /\p{L}.*\p{L}/u.test(text));
  const heading = (
    headings.filter(({ text }) => isInTitle(text)).toSorted((a, b) => b.text.length - a.text.length)[0] ??
    headings.find(({ element }) => element.name === 'h1') ??
    headings[0]
  )?.text;
  const rules = heading ? [`  - heading: ${yamlString(shortened(steadyPart(heading)))}`] : [];
  if (heading && steadyPart(heading).length >= DISTINCTIVE_LENGTH && isInTitle(heading)) return rules;
  const skip = [page.config.skip, ITEMS].flat();
  const frame = new PageText(page.document, { ...page.config, skip }, undefined);
  const line = sentenceOf(frame, heading, DISTINCTIVE_LENGTH) ?? sentenceOf(page, heading, 1);
  return line ? [...rules, `  - text: ${yamlString(shortened(steadyPart(line)))}`] : rules;
}

/** The longest stretch without a number or a date, if that still says something. */
function steadyPart(text: string): string {
  const parts = text.split(CHANGING).map((part) => part.trim());
  return parts.toSorted((a, b) => b.length - a.length).find((part) => part.length >= MIN_STEADY_LENGTH) ?? text;
}

function sentenceOf({ text }: PageText, heading: string | undefined, minLength: number): string | undefined {
  const lines = text.split(/[\t\n]/).filter((line) => line.length >= minLength && line !== heading);
  const sentences = lines.filter((line) => line.length >= 2 * DISTINCTIVE_LENGTH);
  // Digits are what changes: dates, counts and versions.
  const steady = sentences.find((line) => !/\d/.test(shortened(line)));
  return steady ?? sentences[0] ?? lines.toSorted((a, b) => b.length - a.length)[0];
}
