// Suggests keys that resolve a doubt about a field, based on the finding's data. The caller must try each suggestion.
import { isDeepStrictEqual } from 'node:util';
import { byCost } from '../../core/collections';
import { allFields, type Definition, fieldAt, selectorsOf, valuesOf } from '../../core/contract/plan';
import { isWithin } from '../../core/contract/rule-path';
import type { Config } from '../../core/contract/schema';
import { fieldsOf } from '../../core/fields/trace';
import { type DataOf, hasCode } from '../../core/findings/findings';
import type { ConcealedText } from '../../core/findings/value';
import { descendantsOf, type Document, type Element } from '../../core/parse/tree';
import { escapePattern } from '../../core/pattern';
import type { Range } from '../../core/range';
import type { Finding } from '../../core/result';
import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';
import { quote } from '../../core/wording';
import { writtenAt } from '../edits/fields';
import { valueTracesIn } from '../edits/new-field';
import { appending, type Remedy, removing, setting, type TrialAnalysis, type TrialContext } from '../edits/trial';
import { innermost } from '../elements';
import { asOneSelector, ownSelectorsOf, tagOf } from '../infer/element-selectors';
import { NAMES, SelectorDraft, uses } from '../infer/selector-draft';
import { localeOf } from '../infer/value-type';
import { rangesOf } from '../pages';
import { option, selecting } from './field-remedies';

/** Matches digits with their separators. It replaces a bare `\d+` in the user's pattern. */
const WHOLE_NUMBER = String.raw`\d+(?:[.,]\d+)*`;
/** How many characters before a match are searched for a word to anchor the pattern on. */
const MAX_LEAD = 40;
const MAX_EXCEPTIONS = 3;
const MAX_NAMED_PARTS = 12;

/**
 * Returns the remedies that add the code to `allow`: on the finding's field, if any, and then at the top of the
 * contract. The caller should use the first that removes the finding.
 */
export function allowances({ fields }: Config, { code, rule = '' }: Finding): Remedy[] {
  const field = fieldAt(fields, rule);
  return [...(field ? [field] : []), undefined].map((place) => ({
    title: `Accept the result as it is (allow: [${code}]${place ? ` on ${place.name}` : ''})`,
    changes: [appending([...(place?.path ?? []), 'allow'], code)],
  }));
}

export function doubtRemedies(context: TrialContext, page: PageText, found: Finding): Remedy[] {
  const field = fieldAt(context.contract.config.fields, found.rule ?? '');
  if (hasCode(found, 'hidden-text') || hasCode(found, 'struck-text') || hasCode(found, 'footnote-mark'))
    return concealmentRemedies(context.contract.config, field, found.data);
  if (!field) return [];
  const { name, path, source } = field;
  if (hasCode(found, 'unmatched-sibling'))
    return found.range ? siblingRemedies(context, page, field, found.data, found.range) : [];
  if (hasCode(found, 'spanning-row') || hasCode(found, 'uneven-row')) {
    const { except } = found.data;
    const title = `Leave such rows out of ${name}: they are no records`;
    return except ? [{ title, changes: [appending([...path, 'except'], except)] }] : [];
  }
  if (hasCode(found, 'more-matches')) {
    if (found.data.isMany) return [option(field, `Take every match of the pattern for ${name}`, { global: true })];
    const element = found.range && innermost(page.document.elements, found.range);
    const isPicked = field.kind === 'value' && field.pick !== undefined;
    return [
      ...(isPicked ? [] : [option(field, `Take the first match for ${name}`, { pick: 'first' })]),
      ...(element ? anchorRemedies(context, field, page.lineOf(element), found.data.other) : []),
    ];
  }
  if (hasCode(found, 'split-number')) {
    const pattern = writtenAt(context.contract, [...path, 'pattern']);
    if (found.data.cause !== 'pattern' || typeof pattern !== 'string') return [];
    const wider = pattern.replace(/(?<=\()(?:\\d|\[0-9\])\+(?=\))/, WHOLE_NUMBER);
    return [option(field, `Take all of ${quote(found.data.whole, 40)} for ${name}`, { pattern: wider })];
  }
  if (hasCode(found, 'doubtful-number')) return localeRemedies(page, field);
  if (hasCode(found, 'mixed-currencies'))
    return [option(field, `Keep the currency of ${name} (type: money)`, { type: 'money' })];
  if (hasCode(found, 'shared-label')) {
    const { label, last } = found.data;
    const select = `dt:contains(${JSON.stringify(label)}) + dd`;
    return [
      {
        title: `Read ${name} only from a <dd> right after ${quote(label)}`,
        changes: [setting([...path, 'select'], select), removing([...path, 'label'])],
      },
      option(field, `Read ${name} beside ${quote(last)}: the labels share the value`, { label: last }),
    ].filter(() => selectorsOf(field).length === 0);
  }
  if (hasCode(found, 'step-order')) {
    const { early, late } = found.data;
    const value = writtenAt(context.contract, [...path, early]);
    if (value === undefined) return [];
    const changes = [removing([...path, early]), setting([...path, early], value)];
    return [{ title: `Write "${late}" before "${early}", and keep the value as it is`, changes }];
  }
  if (hasCode(found, 'doubtful-subtype') && source.kind === 'ld') {
    const ld = [found.data.subtype, ...source.properties].join('.');
    return [option(field, `Read ${name} from the ${found.data.subtype}`, { ld })];
  }
  return [];
}

function concealmentRemedies(
  { fields }: Config,
  field: Definition | undefined,
  { selector, role }: ConcealedText,
): Remedy[] {
  const keep = {
    title: `Keep the words of ${selector}: they are meant`,
    changes: [appending(['text', 'keep'], selector)],
  };
  const list = allFields(fields).findLast(({ kind, rule }) => kind === 'list' && isWithin(field?.rule, rule));
  if (role === 'record' && list) {
    const title = `Leave the records that are ${selector}, or lie in one, out of ${list.name}`;
    return [{ title, changes: [appending([...list.path, 'except'], `${selector}, ${selector} *`)] }, keep];
  }
  if (role !== 'match') {
    const title = `Skip ${selector}, so that its words are in no value`;
    return [{ title, changes: [appending(['text', 'skip'], selector)] }, keep];
  }
  const own = field ? valuesOf(selectorsOf(field)) : [];
  const narrowed = own.map((each) => `${asOneSelector(each)}:not(${selector}, ${selector} *)`);
  if (!field || !narrowed[0]) return [keep];
  return [{ title: `Leave ${selector} out of ${field.name}`, changes: [selecting(field, narrowed)] }, keep];
}

/** Anchors the field's pattern on the word that precedes `match` in `text`. */
function anchorRemedies({ contract }: TrialContext, field: Definition, text: string, match: string): Remedy[] {
  const pattern = writtenAt(contract, [...field.path, 'pattern']);
  const start = text.search(new RegExp(`(?<!\\w)${escapePattern(match)}(?!\\w)`, 'u'));
  const word = start > 0 && /(\p{L}+)\W*$/u.exec(text.slice(Math.max(0, start - MAX_LEAD), start))?.[1];
  if (!word || typeof pattern !== 'string') return [];
  // If the pattern has no capture group, add one. Otherwise the anchor word would become part of the value.
  const group = !/(?<!\\)\((?!\?)/.test(pattern) ? `(${pattern})` : pattern.includes('|') ? `(?:${pattern})` : pattern;
  const title = `Take the match after ${quote(word)} for ${field.name}: ${quote(match, 40)}`;
  const isRight = ({ trace = [] }: TrialAnalysis): boolean =>
    valueTracesIn(trace).some(
      ({ rule, items }) =>
        rule === field.rule && items[0]?.steps?.some((step) => step.key === 'pattern' && step.text === match),
    );
  return [{ ...option(field, title, { pattern: `${word}\\W*?${group}` }), isRight }];
}

/**
 * Suggests the page's language as `locale`, which decides the decimal mark. If the page names none, suggests both
 * marks.
 */
function localeRemedies(page: PageText, field: Definition): Remedy[] {
  const locale = localeOf(page);
  if (locale) return [option(field, `Read ${field.name} in the page's language (locale: ${locale})`, { locale })];
  return [
    option(field, `Read ${field.name} with a decimal comma (locale: de)`, { locale: 'de' }),
    option(field, `Read ${field.name} with a decimal point (locale: en)`, { locale: 'en' }),
  ];
}

/** Remedies for `unmatched-sibling`. `range` is the start tag of the unmatched element that resembles the matches. */
function siblingRemedies(
  { page: { analysis } }: TrialContext,
  { document }: PageText,
  field: Definition,
  { key, selector, others }: DataOf<'unmatched-sibling'>,
  range: Range,
): Remedy[] {
  const element = innermost(document.elements, range);
  const startsIn = (each: TrialAnalysis): number[] => rangesOf(each, field.rule).map(({ start }) => start);
  const matches = new Set(selectAll(document, selector, field.rule));
  // The selector must not match the current matches too. As an exception it would drop them, and as an addition it
  // would include elements that the contract leaves out on purpose.
  const own = (element ? ownSelectorsOf(element) : []).find(
    ({ text }) => !selectAll(document, text, field.rule).some((other) => matches.has(other)),
  )?.text;
  const keepsValues: Remedy['isRight'] = ({ trace = [] }) =>
    isDeepStrictEqual(fieldsOf(trace), fieldsOf(analysis.trace ?? []));
  const exceptions = element && key !== 'select' ? exceptionsBeside(document, element, matches) : undefined;
  const leavingAll: Remedy[] =
    exceptions && exceptions !== own
      ? [
          {
            title: `Leave ${exceptions} out of ${field.name}`,
            changes: [appending([...field.path, 'except'], exceptions)],
            isRight: keepsValues,
          },
        ]
      : [];
  if (!own) return leavingAll;
  const wider = `${selector}, ${own}`;
  const taking: Remedy = {
    title: `Take ${own} into ${field.name} too`,
    changes: [key === 'select' ? selecting(field, [wider]) : setting([...field.path, key], wider)],
    isRight: (after) => {
      const added = startsIn(after).length - startsIn(analysis).length;
      return added >= 0 && added <= others + 1;
    },
  };
  const leaving: Remedy = {
    title: key === 'select' ? `Skip ${own}, so that it is in no value` : `Leave ${own} out of ${field.name}`,
    changes: [appending(key === 'select' ? ['text', 'skip'] : [...field.path, 'except'], own)],
    isRight: keepsValues,
  };
  // For `select`, offer to include the element only if it is a sibling of a match. Otherwise it may be the whole entry
  // around a value.
  const isSameKind = key !== 'select' || [...matches].some(({ parent }) => parent === element!.parent);
  return [...(isSameKind ? [taking] : []), leaving, ...leavingAll];
}

/**
 * Returns an `except` selector for the title and header rows among the records. Each kind of row is matched by a name
 * on it or inside it, so that a new kind of row still raises a doubt.
 */
function exceptionsBeside(document: Document, lookalike: Element, matches: ReadonlySet<Element>): string | undefined {
  const parents = new Set([...matches].map(({ parent }) => parent));
  const strays = new Set(
    document.elements.filter((each) => each.name === lookalike.name && parents.has(each.parent) && !matches.has(each)),
  );
  const exceptions: string[] = [];
  const names = (element: Element): SelectorDraft[] => ownSelectorsOf(element).filter((own) => uses(own, ...NAMES));
  const matchesOf = ({ text }: SelectorDraft): Element[] => selectAll(document, text, '');
  for (const stray of strays) {
    const byPart = descendantsOf(stray)
      .slice(0, MAX_NAMED_PARTS)
      .flatMap(names)
      .map(({ tokens, cost }) => new SelectorDraft([tagOf(stray), { kind: 'has', tokens }], cost));
    const exception = byCost([...names(stray), ...byPart]).find(
      (each) => !matchesOf(each).some((element) => matches.has(element)),
    );
    if (!exception || exceptions.push(exception.text) > MAX_EXCEPTIONS) return undefined;
    for (const excepted of matchesOf(exception)) strays.delete(excepted);
  }
  return exceptions.join(', ') || undefined;
}
