// A page's verdict, findings and skipped regions, as both the diagnostics and the preview report them.
import type { Range } from 'vscode-languageserver';
import { mergeRepeats } from '../../core/findings/repeats';
import { type Element, type Node, parentOf, rangeOf, type Text } from '../../core/parse/tree';
import type { Range as Offsets } from '../../core/range';
import { errorsFirst, type Finding } from '../../core/result';
import { passes } from '../../core/status';
import type { PageText } from '../../core/text/page-text';
import { lineSpans } from '../../core/text/source-map';
import { firstDifference, outcomeOf, sameOutcome } from '../../project/expectation';
import type { Outcome } from '../../project/outcome';
import { rangeIn, FILE_START } from '../lsp';
import type { PreviewFinding, Verdict } from '../protocol';
import type { WorkspacePage } from '../workspace/pages';

/** An editor cannot usefully show more findings than this. */
const MAX_FINDINGS = 1000;

export function verdictOf(page: WorkspacePage): Verdict {
  const { contract, isUnchecked, run, expectation } = page;
  if (isUnchecked) return { contract: contract?.link, status: 'unchecked', passes: false, expectation: 'none' };
  const { result } = run();
  const failsTestAnyway = page.isLost || (page.damage ?? run().damage) !== undefined;
  const isMet = expectation && sameOutcome(expectation.outcome, outcomeOf(result));
  return {
    contract: contract?.link,
    status: result.status,
    passes: passes(result.status),
    expectation: failsTestAnyway ? 'differs' : !expectation ? 'none' : isMet ? 'met' : 'differs',
  };
}

export function findingsOf(page: WorkspacePage): PreviewFinding[] {
  const { contract, text, expectation, damage } = page;
  if (page.isUnchecked) return [uncheckedWarning(page)];
  const expectedCodes = expectation?.outcome.errors ?? [];
  const run = page.run();
  const found = withFollowedPagesMerged(run.result.findings)
    .slice(0, MAX_FINDINGS)
    .map((finding): PreviewFinding => {
      const { code, severity, rule, range } = finding;
      const place = run.placeOf(finding);
      const message = place ? `On ${finding.page}: ${finding.message}` : finding.message;
      const isExpected = severity === 'error' && expectedCodes.includes(code);
      const location = rule === undefined ? undefined : (place?.contract ?? contract)?.locationOf(rule);
      return {
        code,
        severity: isExpected ? ('information' as const) : severity,
        message: isExpected ? `Expected failure: ${message}` : message,
        range: range && !place ? rangeIn(text, range) : FILE_START,
        rule: location && { name: rule!, location },
        elsewhere: place?.page && { uri: place.page.uri, range: range ? rangeIn(place.page.text, range) : FILE_START },
      };
    });
  const actual = expectation && outcomeOf(run.result);
  return [
    ...found,
    ...(page.isMisread ? [encodingWarning(page)] : []),
    ...(page.isLost
      ? [warning('missing-fixture', 'This file has been deleted, so its test fails. Save it to restore it.')]
      : []),
    ...(damage ? [warning('expectation-damaged', damage)] : []),
    ...(run.damage && run.damage !== damage ? [warning('recording-damaged', run.damage)] : []),
    ...(actual && !sameOutcome(expectation.outcome, actual)
      ? [differenceWarning(page, expectation.outcome, actual)]
      : []),
  ];
}

/**
 * A result has a finding for each followed page that fails. The editor merges them into one with a count, because the
 * Fields tab marks each page.
 */
function withFollowedPagesMerged(findings: Finding[]): Finding[] {
  const isMergeable = ({ contract, count }: Finding): boolean => contract !== undefined && count === undefined;
  return errorsFirst([
    ...findings.filter((found) => !isMergeable(found)),
    ...mergeRepeats(findings.filter(isMergeable)),
  ]);
}

function warning(code: string, message: string, range: Range = FILE_START): PreviewFinding {
  return { code, severity: 'warning', message, range };
}

function uncheckedWarning({ contract }: WorkspacePage): PreviewFinding {
  const { message } = contract!.problems[0]!;
  const location = contract!.locationOfProblem(contract!.problems[0]!);
  const text = `This page is unchecked, as the contract "${contract!.link.name}" is invalid. ${message}`;
  return { ...warning('unchecked', text), rule: { name: 'the problem', location } };
}

function encodingWarning({ encoding, text }: WorkspacePage): PreviewFinding {
  const start = Math.max(0, text.getText().search(/[^\0-\x7f]/));
  const message = `The job reads this file as ${encoding}, and the editor shows other characters. Reopen it with the encoding ${encoding} before you edit it, as saving it now would change them.`;
  return warning('editor-encoding', message, rangeIn(text, { start, end: start + 1 }));
}

/** Returns the warning that the page differs from its expectation. A difference in the text is shown at its line. */
function differenceWarning(
  { analysis: { page }, text }: WorkspacePage,
  expected: Outcome,
  actual: Outcome,
): PreviewFinding {
  const { what, line } = firstDifference(expected, actual);
  // A line beyond the end of this page's text belongs to a later page, so it has no range here.
  const span = line === undefined ? undefined : page && lineSpans(page.text).at(Math.min(line, actual.text.length - 1));
  const range = span && rangeIn(text, page!.sourceRange(span));
  return warning('expectation-differs', `The page differs from its expectation: ${what}.`, range);
}

export interface SkippedRegion {
  node: Element | Text;
  rule: string;
  range: Offsets;
}

/** Returns the regions that a skip rule or `text.root` excludes from the text, in document order. */
export function skippedRegions(page: PageText): SkippedRegion[] {
  if (page.isRootMissing) return [];
  return [
    ...page.rendering.skipped.map(({ element, rule }) => ({ node: element, rule })),
    ...outsideRoots(page.roots).map((node) => ({ node, rule: 'text.root' })),
  ]
    .map((region) => ({ ...region, range: rangeOf(region.node) }))
    .filter(({ range }) => range.end > range.start)
    .toSorted((a, b) => page.document.orderOf(a.node).start - page.document.orderOf(b.node).start);
}

function outsideRoots(roots: readonly Element[]): (Element | Text)[] {
  const ancestors = new Set<Element>();
  for (const root of roots) {
    for (let parent = parentOf(root); parent && !ancestors.has(parent); parent = parentOf(parent))
      ancestors.add(parent);
  }
  const kept = new Set<Node>([...roots, ...ancestors]);
  const outside: (Element | Text)[] = [];
  for (const ancestor of ancestors) {
    for (let node = ancestor.first; node; node = node.next) {
      if (kept.has(node) || node.kind === 'comment') continue;
      if (node.kind === 'element' ? node.first : node.value.trim()) outside.push(node);
    }
  }
  return outside;
}
