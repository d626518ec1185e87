// What might remove a finding about the text. `proposeFixes` keeps those that do.
import { appendValue, removeValue } from '../../core/contract/edit';
import { parsePath, type RulePath } from '../../core/contract/rule-path';
import { rangeOf } from '../../core/parse/tree';
import { escapePattern } from '../../core/pattern';
import type { Range } from '../../core/range';
import type { Finding } from '../../core/result';
import type { PageText } from '../../core/text/page-text';
import { DEFAULT_SKIP } from '../../core/text/rules';
import { phrasePattern } from '../../core/text/search';
import { withoutSecrets } from '../../core/url';
import { quote, similarity } from '../../core/wording';
import { type Context, goodFixturesOf, type Remedy, setting } from '../edits/trial';
import { ownUrlOf } from '../infer/own-url';
import { lengthFloor, sharedWords } from '../infer/phrases';
import { selectedAt } from './pick';

export function textRemedies(context: Context, page: PageText, { code, rule = '', range }: Finding): Remedy[] {
  const path = parsePath(rule);
  if (code === 'relative-link') return baseUrlRemedies(context);
  if (code === 'text-too-short') {
    const floor = lengthFloor(page.text);
    return [{ title: `Lower minLength to ${floor}`, changes: [setting([...path, 'minLength'], floor)] }];
  }
  if (!range || (code !== 'missing-heading' && code !== 'missing-text')) return [];
  return [...uncoveringRemedies(page, range), ...rewordingRemedies(context, page, path, range)];
}

/** The address that the page, or else one of the fixtures, came from or gives as its own. */
export function baseUrlRemedies(context: Context): Remedy[] {
  const { contract, page } = context;
  const urls = [page, ...goodFixturesOf(context)].map(
    ({ given, analysis }) => given.url ?? (analysis.page && ownUrlOf(analysis.page)),
  );
  const found = contract.config.url === undefined && urls.find(Boolean);
  const url = found && withoutSecrets(found);
  return url ? [{ title: `Resolve links against ${url}`, changes: [setting(['url'], url)] }] : [];
}

function uncoveringRemedies(page: PageText, range: Range): Remedy[] {
  const skip = page.rendering.skipped.find(
    ({ element }) => rangeOf(element).start <= range.start && range.start < rangeOf(element).end,
  );
  if (skip?.rule === DEFAULT_SKIP) {
    const { name } = skip.element;
    if (/^(?:script|style|title)$/.test(name)) return [];
    return [
      { title: `Keep the text of <${name}>`, changes: [(source) => appendValue(source, ['text', 'keep'], name)] },
    ];
  }
  if (!skip)
    return [
      { title: 'Take the text from the whole page', changes: [(source) => removeValue(source, ['text', 'root'])] },
    ];
  const path = parsePath(skip.rule);
  const selector = [page.config.skip].flat()[Number(path[2] ?? 0)];
  return [{ title: `Stop skipping ${selector}`, changes: [(source) => removeValue(source, path)] }];
}

function rewordingRemedies({ contract }: Context, page: PageText, path: RulePath, range: Range): Remedy[] {
  const { heading, text, message } = contract.config.require[Number(path[1])] ?? {};
  const [key, old] = heading === undefined ? ['text', text] : ['heading', heading];
  const selected = selectedAt(page, range);
  const found = selected?.span && selected.text.slice(selected.span.start, selected.span.end).replace(/\s+/g, ' ');
  if (!old || !found) return [];
  if (phrasePattern(old).test(found)) {
    return [
      {
        title: `Require ${quote(old, 40)} as text, not as a heading`,
        changes: [setting(path, { text: old, message })],
      },
    ];
  }
  if (similarity(old, found) < 0.5) return [];
  const reworded = (phrase: string): Remedy => ({
    title: `Require the ${key} ${quote(phrase, 40)} instead`,
    changes: [setting([...path, key], phrase)],
  });
  const shared = sharedWords(old, found);
  const either = { pattern: [old, found].map(escapePattern).join('|'), message };
  const both = { title: `Accept ${quote(found, 40)} as well`, changes: [setting(path, either)] };
  return [reworded(found), shared.length > old.length / 2 ? reworded(shared) : both];
}
