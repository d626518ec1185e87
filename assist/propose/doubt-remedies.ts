// Suggests keys that resolve a doubt about a field, based on the finding's data. The caller must try each suggestion.
import { isDeepStrictEqual } from 'node:util';
import { sortByCost, take } from '../../core/collections';
import { allFields, type Definition, fieldAt, selectorsOf, valuesOf } from '../../core/contract/plan';
import { isWithinRule } from '../../core/contract/rule-path';
import type { Config } from '../../core/contract/schema';
import { fieldsOf } from '../../core/fields/trace';
import { type DataOf, hasCode } from '../../core/findings/findings';
import type { ConcealedText } from '../../core/findings/value';
import { ancestorsOf, descendantsOf, type Document, type Element } from '../../core/parse/tree';
import { escapePattern } from '../../core/pattern';
import type { Range } from '../../core/range';
import type { Finding } from '../../core/result';
import { selectAll } from '../../core/select/select';
import type { PageText } from '../../core/text/page-text';
import { quote } from '../../core/wording';
import { writtenAt } from '../edits/fields';
import { valueTracesIn } from '../edits/new-field';
import { appendAt, type Remedy, removeAt, setAt, type TrialAnalysis, type TrialContext } from '../edits/trial';
import { innermostElementAt } from '../elements';
import { asOneSelector, ownSelectorsOf, tagOf } from '../infer/element-selectors';
import { selectorsFor } from '../infer/selector';
import { NAME_KINDS, SelectorDraft, usesToken } from '../infer/selector-draft';
import { localeOf } from '../infer/value-type';
import { rangesOf } from '../pages';
import { remedySettingKeys, selectorChange } from './field-remedies';

/** Matches digits with their separators. It replaces a bare `\d+` in the user's pattern. */
const WHOLE_NUMBER = String.raw`\d+(?:[.,]\d+)*`;
/** How many characters before a match are searched for a word to anchor the pattern on. */
const MAX_ANCHOR_DISTANCE = 40;
const MAX_EXCEPTIONS = 3;
const MAX_NAMED_PARTS = 12;

/**
 * Returns the remedies that add the code to `allow`: on the finding's field, if any, and then at the top of the
 * contract. The caller should use the first that removes the finding.
 */
export function allowRemedies({ fields }: Config, { code, rule = '' }: Finding): Remedy[] {
  const field = fieldAt(fields, rule);
  return [...(field ? [field] : []), undefined].map((place) => ({
    title: `Accept the result as it is (allow: [${code}]${place ? ` on ${place.name}` : ''})`,
    changes: [appendAt([...(place?.path ?? []), 'allow'], code)],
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
    return except ? [{ title, changes: [appendAt([...path, 'except'], except)] }] : [];
  }
  if (hasCode(found, 'more-matches')) {
    if (found.data.isMany)
      return [remedySettingKeys(field, `Take every match of the pattern for ${name}`, { global: true })];
    const element = found.range && innermostElementAt(page.document.elements, found.range);
    const isPicked = field.kind === 'value' && field.pick !== undefined;
    return [
      ...(isPicked ? [] : [remedySettingKeys(field, `Take the first match for ${name}`, { pick: 'first' })]),
      ...(element ? anchorRemedies(context, field, page.lineOf(element), found.data.other) : []),
    ];
  }
  if (hasCode(found, 'split-number')) {
    const pattern = writtenAt(context.contract, [...path, 'pattern']);
    if (found.data.cause !== 'pattern' || typeof pattern !== 'string') return [];
    const wider = pattern.replace(/(?<=\()(?:\\d|\[0-9\])\+(?=\))/, WHOLE_NUMBER);
    return [remedySettingKeys(field, `Take all of ${quote(found.data.whole, 40)} for ${name}`, { pattern: wider })];
  }
  if (hasCode(found, 'doubtful-number')) return localeRemedies(page, field);
  if (hasCode(found, 'mixed-currencies'))
    return [remedySettingKeys(field, `Keep the currency of ${name} (type: money)`, { type: 'money' })];
  if (hasCode(found, 'shared-label')) {
    const { label, last } = found.data;
    const select = `dt:contains(${JSON.stringify(label)}) + dd`;
    return [
      {
        title: `Read ${name} only from a <dd> right after ${quote(label)}`,
        changes: [setAt([...path, 'select'], select), removeAt([...path, 'label'])],
      },
      remedySettingKeys(field, `Read ${name} beside ${quote(last)}: the labels share the value`, { label: last }),
    ].filter(() => selectorsOf(field).length === 0);
  }
  if (hasCode(found, 'step-order')) {
    const { early, late } = found.data;
    const value = writtenAt(context.contract, [...path, early]);
    if (value === undefined) return [];
    const changes = [removeAt([...path, early]), setAt([...path, early], value)];
    return [{ title: `Write "${late}" before "${early}", and keep the value as it is`, changes }];
  }
  if (hasCode(found, 'doubtful-subtype') && source.kind === 'ld') {
    const ld = [found.data.subtype, ...source.properties].join('.');
    return [remedySettingKeys(field, `Read ${name} from the ${found.data.subtype}`, { ld })];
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
    changes: [appendAt(['text', 'keep'], selector)],
  };
  const list = allFields(fields).findLast(({ kind, rule }) => kind === 'list' && isWithinRule(field?.rule, rule));
  if (role === 'record' && list) {
    const title = `Leave the records that are ${selector}, or lie in one, out of ${list.name}`;
    return [{ title, changes: [appendAt([...list.path, 'except'], `${selector}, ${selector} *`)] }, keep];
  }
  if (role !== 'match') {
    const title = `Skip ${selector}, so that its words are in no value`;
    return [{ title, changes: [appendAt(['text', 'skip'], selector)] }, keep];
  }
  const own = field ? valuesOf(selectorsOf(field)) : [];
  const narrowed = own.map((each) => `${asOneSelector(each)}:not(${selector}, ${selector} *)`);
  if (!field || !narrowed[0]) return [keep];
  return [{ title: `Leave ${selector} out of ${field.name}`, changes: [selectorChange(field, narrowed)] }, keep];
}

/** Anchors the field's pattern on the word that precedes `match` in `text`. */
function anchorRemedies({ contract }: TrialContext, field: Definition, text: string, match: string): Remedy[] {
  const pattern = writtenAt(contract, [...field.path, 'pattern']);
  const start = text.search(new RegExp(`(?<!\\w)${escapePattern(match)}(?!\\w)`, 'u'));
  const word = start > 0 && /(\p{L}+)\W*$/u.exec(text.slice(Math.max(0, start - MAX_ANCHOR_DISTANCE), start))?.[1];
  if (!word || typeof pattern !== 'string') return [];
  // If the pattern has no capture group, add one. Otherwise the anchor word would become part of the value.
  const group = !/(?<!\\)\((?!\?)/.test(pattern) ? `(${pattern})` : pattern.includes('|') ? `(?:${pattern})` : pattern;
  const title = `Take the match after ${quote(word)} for ${field.name}: ${quote(match, 40)}`;
  const verify = ({ trace = [] }: TrialAnalysis): boolean =>
    valueTracesIn(trace).some(
      ({ rule, items }) =>
        rule === field.rule && items[0]?.steps?.some((step) => step.key === 'pattern' && step.text === match),
    );
  return [{ ...remedySettingKeys(field, title, { pattern: `${word}\\W*?${group}` }), verify }];
}

/**
 * Suggests the page's language as `locale`, which decides the decimal mark. If the page names none, suggests both
 * marks.
 */
function localeRemedies(page: PageText, field: Definition): Remedy[] {
  const locale = localeOf(page);
  if (locale)
    return [remedySettingKeys(field, `Read ${field.name} in the page's language (locale: ${locale})`, { locale })];
  return [
    remedySettingKeys(field, `Read ${field.name} with a decimal comma (locale: de)`, { locale: 'de' }),
    remedySettingKeys(field, `Read ${field.name} with a decimal point (locale: en)`, { locale: 'en' }),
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
  const element = innermostElementAt(document.elements, range);
  const startsIn = (each: TrialAnalysis): number[] => rangesOf(each, field.rule).map(({ start }) => start);
  const matches = new Set(selectAll(document, selector, field.rule));
  // The selector must not match the current matches too. As an exception it would drop them, and as an addition it
  // would include elements that the contract leaves out on purpose.
  const ownSelector = (element ? ownSelectorsOf(element) : []).find(
    ({ text }) => !selectAll(document, text, field.rule).some((other) => matches.has(other)),
  )?.text;
  const keepsValues: Remedy['verify'] = ({ trace = [] }) =>
    isDeepStrictEqual(fieldsOf(trace), fieldsOf(analysis.trace ?? []));
  // An element without a name of its own is excluded by its ancestors. `allow` would hide every later entry too.
  const byAncestors = (target: Element): string | undefined =>
    ownSelector ?? take(selectorsFor(document, [target], { tolerates: (other) => !matches.has(other) }), 1)[0]?.text;
  const exceptions =
    element && key !== 'select' ? (exceptSelectorFor(document, element, matches) ?? byAncestors(element)) : undefined;
  const excludeAllRemedies: Remedy[] =
    exceptions && exceptions !== ownSelector
      ? [
          {
            title: `Leave ${exceptions} out of ${field.name}`,
            changes: [appendAt([...field.path, 'except'], exceptions)],
            verify: keepsValues,
          },
        ]
      : [];
  if (!ownSelector) return excludeAllRemedies;
  const wider = `${selector}, ${ownSelector}`;
  const includeRemedy: Remedy = {
    title: `Take ${ownSelector} into ${field.name} too`,
    changes: [key === 'select' ? selectorChange(field, [wider]) : setAt([...field.path, key], wider)],
    verify: (after) => {
      const added = startsIn(after).length - startsIn(analysis).length;
      return added >= 0 && added <= others + 1;
    },
  };
  const excludeRemedy: Remedy = {
    title:
      key === 'select' ? `Skip ${ownSelector}, so that it is in no value` : `Leave ${ownSelector} out of ${field.name}`,
    changes: [appendAt(key === 'select' ? ['text', 'skip'] : [...field.path, 'except'], ownSelector)],
    verify: keepsValues,
  };
  // For `select`, offer to include the element only if it is a sibling of a match. Otherwise it may be the whole entry
  // around a value.
  const isSameKind = key !== 'select' || [...matches].some(({ parent }) => parent === element!.parent);
  // A bare tag as an exception would also hide later entries with that tag, so it comes last.
  const excludeRemedies = usesToken(ownSelector, ...NAME_KINDS)
    ? [excludeRemedy, ...excludeAllRemedies]
    : [...excludeAllRemedies, excludeRemedy];
  return [...(isSameKind ? [includeRemedy] : []), ...excludeRemedies];
}

/**
 * Returns an `except` selector for the title and header rows among the records. Each kind of row is matched by a name
 * on it or inside it, so that a new kind of row still raises a doubt.
 */
function exceptSelectorFor(document: Document, lookalike: Element, matches: ReadonlySet<Element>): string | undefined {
  const parents = new Set([...matches, lookalike].map(({ parent }) => parent));
  const taken = new Set([...matches].flatMap((match) => [match, ...ancestorsOf(match)]));
  const unmatchedSiblings = new Set(
    document.elements.filter((each) => each.name === lookalike.name && parents.has(each.parent) && !taken.has(each)),
  );
  const exceptions: string[] = [];
  const names = (element: Element): SelectorDraft[] =>
    ownSelectorsOf(element).filter((own) => usesToken(own, ...NAME_KINDS));
  const matchesOf = ({ text }: SelectorDraft): Element[] => selectAll(document, text, '');
  for (const stray of unmatchedSiblings) {
    const byPart = descendantsOf(stray)
      .slice(0, MAX_NAMED_PARTS)
      .flatMap(names)
      .map(({ tokens, cost }) => new SelectorDraft([tagOf(stray), { kind: 'has', tokens }], cost));
    const exception = sortByCost([...names(stray), ...byPart]).find(
      (each) => !matchesOf(each).some((element) => matches.has(element)),
    );
    if (!exception || exceptions.push(exception.text) > MAX_EXCEPTIONS) return undefined;
    for (const excepted of matchesOf(exception)) unmatchedSiblings.delete(excepted);
  }
  return exceptions.join(', ') || undefined;
}
