// Quick fixes for a finding. The fixes for text rules and encodings are here. The fixes for fields are in
// field-remedies.ts and doubt-remedies.ts.
import { editContract } from '../../core/contract/edit-contract';
import { parsePath, type RulePath } from '../../core/contract/rule-path';
import { hasCode, isDoubt } from '../../core/findings/findings';
import { rangeOf } from '../../core/parse/tree';
import { FORMAT_NAMES } from '../../core/parse/input-formats';
import { escapePattern } from '../../core/pattern';
import type { Range } from '../../core/range';
import type { Finding } from '../../core/result';
import type { PageText } from '../../core/text/page-text';
import { DEFAULT_SKIP } from '../../core/text/rules';
import { phrasePattern } from '../../core/text/search';
import { quote, similarity } from '../../core/wording';
import {
  appendAt,
  goodFixturesOf,
  proposalOf,
  type ProposedEdit,
  type Remedy,
  removeAt,
  setAt,
  Trial,
  type TrialContext,
} from '../edits/trial';
import { suggestedMinLength, longestSharedPhrase } from '../infer/steady';
import { type CheckedPage, indicatesUtf8 } from '../pages';
import { browserFixes } from './browser-fix';
import { allowRemedies, doubtRemedies } from './doubt-remedies';
import { baseUrlRemedies, fieldRemedies } from './field-remedies';
import { resolveSelection } from './selection';

/**
 * Returns the quick fixes for a finding. For a doubt, the last fix is `allow`. Each remedy is tried first: it must
 * remove the finding and cause no new error on the page or the fixtures.
 */
export function proposeFixes(request: TrialContext & { finding: Finding }): ProposedEdit[] {
  const { page, findings } = request.page.analysis;
  const { code, rule, range } = request.finding;
  // The findings in a `Result` have no `data`, so look up the full finding in the analysis.
  const finding =
    findings.find((each) => each.code === code && each.rule === rule && each.range?.start === range?.start) ??
    request.finding;
  const tryRemedy = ({ title, changes, verify }: Remedy): ProposedEdit[] => {
    const trial = Trial.of(request, changes);
    const works = trial?.removesFinding(finding) && trial.isHarmless() && verify?.(trial.analysisOf()) !== false;
    return trial && works ? [proposalOf(trial, 'fix', title)] : [];
  };
  const remedies = [textRemedies, fieldRemedies, doubtRemedies].flatMap((of) =>
    page ? of(request, page, finding) : [],
  );
  const [onField, onTop] = isDoubt(finding) ? allowRemedies(request.contract.config, finding) : [];
  const fieldAllowFixes = onField ? tryRemedy(onField) : [];
  return [
    ...encodingFixes(request, finding),
    ...browserFixes(request, finding),
    ...remedies.flatMap(tryRemedy),
    ...(onTop && !fieldAllowFixes[0] ? tryRemedy(onTop) : fieldAllowFixes),
  ];
}

function textRemedies(context: TrialContext, page: PageText, { code, rule = '', range }: Finding): Remedy[] {
  const path = parsePath(rule);
  const format = FORMAT_NAMES.find((name) => code === `${name}-as-html`);
  if (format) {
    const title = `Read pages as ${format.toUpperCase()} (input.format: ${format})`;
    return [{ title, changes: [setAt(['input', 'format'], format)] }];
  }
  if (code === 'relative-link') return baseUrlRemedies(context);
  if (code === 'text-too-short') {
    const minLength = suggestedMinLength(page.text);
    return [{ title: `Lower minLength to ${minLength}`, changes: [setAt([...path, 'minLength'], minLength)] }];
  }
  if (!range || (code !== 'missing-heading' && code !== 'missing-text')) return [];
  return [...excludedTextRemedies(page, range), ...rewordingRemedies(context, page, path, range)];
}

function excludedTextRemedies(page: PageText, range: Range): Remedy[] {
  const skip = page.rendering.skipped.find(
    ({ element }) => rangeOf(element).start <= range.start && range.start < rangeOf(element).end,
  );
  if (skip?.rule === DEFAULT_SKIP) {
    const { name } = skip.element;
    if (/^(?:script|style|title)$/.test(name)) return [];
    return [{ title: `Keep the text of <${name}>`, changes: [appendAt(['text', 'keep'], name)] }];
  }
  if (!skip) return [{ title: 'Take the text from the whole page', changes: [removeAt(['text', 'root'])] }];
  const path = parsePath(skip.rule);
  const selector = [page.config.skip].flat()[Number(path[2] ?? 0)];
  return [{ title: `Stop skipping ${selector}`, changes: [removeAt(path)] }];
}

function rewordingRemedies({ contract }: TrialContext, page: PageText, path: RulePath, range: Range): Remedy[] {
  const { heading, text, message } = contract.config.require[Number(path[1])] ?? {};
  const [key, old] = heading === undefined ? ['text', text] : ['heading', heading];
  const selected = resolveSelection(page, range);
  const found = selected?.span && selected.text.slice(selected.span.start, selected.span.end).replace(/\s+/g, ' ');
  if (!old || !found) return [];
  if (phrasePattern(old).test(found)) {
    return [
      {
        title: `Require ${quote(old, 40)} as text, not as a heading`,
        changes: [setAt(path, { text: old, message })],
      },
    ];
  }
  if (similarity(old, found) < 0.5) return [];
  const reworded = (phrase: string): Remedy => ({
    title: `Require the ${key} ${quote(phrase, 40)} instead`,
    changes: [setAt([...path, key], phrase)],
  });
  const shared = longestSharedPhrase(old, found);
  const either = { pattern: [old, found].map(escapePattern).join('|'), message };
  const both = { title: `Accept ${quote(found, 40)} as well`, changes: [setAt(path, either)] };
  return [reworded(found), shared.length > old.length / 2 ? reworded(shared) : both];
}

function encodingFixes(context: TrialContext, finding: Finding): ProposedEdit[] {
  const { contract, page } = context;
  const { code, rule, range } = finding;
  const fix = (title: string, key: string, value: string): ProposedEdit => ({
    kind: 'fix',
    title: `${title} (input.${key}: ${value})`,
    edits: editContract(contract, [setAt(['input', key], value)]),
  });
  const readAs = (encoding: string): ProposedEdit[] =>
    goodFixturesOf(context).every((fixture) => isEncodedIn(fixture, encoding))
      ? [fix(`Read pages as ${encoding}`, 'encoding', encoding)]
      : [];
  if (hasCode(finding, 'encoding-suspect'))
    return [...readAs('utf-8'), ...(finding.data.isReadAsUtf8 ? [] : readAs(finding.data.declared))];
  // A finding without a range is not about invalid bytes: the declared encoding itself was rejected.
  if (code !== 'decode-failed' || rule !== 'input.encoding' || !range) return [];
  if (indicatesUtf8(finding)) return readAs('utf-8');
  // A page that is not valid UTF-8 is usually windows-1252, which has a character for every byte.
  const likely = page.analysis.result.meta.encoding === 'utf-8' ? readAs('windows-1252') : [];
  return [...likely, fix('Replace the bytes that cannot be read', 'onDecodeError', 'replace')];
}

function isEncodedIn({ analysis: { source = '', result, findings } }: CheckedPage, encoding: string): boolean {
  const isAscii = /^\p{ASCII}*$/u.test(source) && source.length === result.meta.bytes;
  const isMislabelled = findings.some(indicatesUtf8);
  return isAscii || (isMislabelled ? 'utf-8' : result.meta.encoding) === encoding;
}
