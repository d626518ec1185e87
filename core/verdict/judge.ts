// Runs the checks of a contract on a parsed page, and decides the status.
import { topLists } from '../contract/plan';
import type { Config } from '../contract/schema';
import type { PageContext } from '../fields/extraction';
import { extractFields } from '../fields/fields';
import { topListsIn, type Trace, type ValueTrace } from '../fields/trace';
import { Refusal } from '../errors';
import { finding, withoutAllowed } from '../findings/findings';
import { mergeRepeats } from '../findings/repeats';
import { INPUT_FORMATS } from '../parse/input-formats';
import type { Finding } from '../result';
import type { Status } from '../status';
import { anchorOf, type PageText } from '../text/page-text';
import { emptinessOf } from '../fields/emptiness';
import { isOnlyPage, readNext } from '../fields/links';
import { completenessFindings, undecodableTextFindings } from './completeness';
import { pagerOf } from './more-pages';
import { checkRequirement, missingRootFinding } from './requirements';
import { findMarker } from '../text/search';
import { errorPageSign, shellSign } from './signs';

/** What a check has collected so far. It is filled in as the check runs, so nothing is lost if a rule times out. */
export interface CheckProgress {
  findings: Finding[];
  trace: Trace[];
  /** The link that `next` found. */
  next?: ValueTrace;
}

/** Decides the status of a parsed page. */
export function judge(page: PageText, config: Config, pageContext: PageContext, progress: CheckProgress): Status {
  const { findings, trace } = progress;
  const errorMarkers = errorPageFindings(page, config);
  findings.push(...errorMarkers);
  if (errorMarkers.length > 0) {
    traceErrorPage(page, config, pageContext, trace);
    return 'error-page';
  }

  const hasFields = config.fields.length > 0;
  findings.push(...completenessFindings(page, config, hasFields ? 'fields' : 'text'));
  if (page.isRootMissing) findings.push(missingRootFinding(page));
  const emptyTextIndex = findings.length;
  config.require.forEach((requirement, index) => {
    // If `text.root` matches nothing there is no text, so only `select` rules can be checked.
    if (page.isRootMissing && requirement.select === undefined) return;
    const unmet = checkRequirement(page, requirement, `require[${index}]`);
    if (unmet) findings.push(unmet);
  });
  const { pageNumber } = pageContext;
  progress.next = readNext(page, config, pageContext, findings);
  const fieldFindingsIndex = findings.length;
  extractFields(
    page,
    config,
    { ...pageContext, isOnlyPage: isOnlyPage(config, progress.next, pageNumber) },
    findings,
    trace,
  );
  findings.push(...mergeRepeats(findings.splice(fieldFindingsIndex)));
  if (config.next?.link && !progress.next && config.builtInSigns && !isListLengthKnown(config, progress)) {
    const pager = pagerOf(page, config, pageNumber);
    if (pager)
      findings.splice(
        fieldFindingsIndex,
        0,
        finding('missing-next', pager.evidence, { rule: 'next', range: pager.range }),
      );
  }
  if (!page.isRootMissing && !page.normalized().text && !hasRequiredValue(config, trace)) {
    findings.splice(emptyTextIndex, 0, finding('empty-text', {}, { rule: 'text', range: anchorOf(page) }));
  }
  // A value with an undecodable byte fails on its own. A label with such a byte would only look absent, so report it.
  if (pageContext.hasReplacements && (!hasFields || hasAbsentField(trace)))
    findings.push(...undecodableTextFindings(page));
  if (!hasErrors(findings, config)) return isEmpty(page, config, trace) ? 'empty' : 'ok';

  // If the contract found the page's embedded JSON but could not parse it, a browser would not help.
  const hasBrokenData = findings.some(({ code, severity }) => code === 'invalid-json' && severity === 'error');
  const shell =
    usesBuiltInSigns(config) && !hasBrokenData ? shellSign(page, Boolean(config.request.browser)) : undefined;
  if (shell) findings.unshift(shell);
  return shell ? 'needs-browser' : 'contract-failed';
}

/**
 * Decides the status when only extracting text. The contract's rules are not checked, and error pages are not detected.
 */
export function judgeText(page: PageText, config: Config, pageContext: PageContext, findings: Finding[]): Status {
  findings.push(...completenessFindings(page, config, 'extract'));
  if (page.isRootMissing) findings.push(missingRootFinding(page));
  if (pageContext.hasReplacements) findings.push(...undecodableTextFindings(page));
  return hasErrors(findings, config) ? 'contract-failed' : 'ok';
}

function hasErrors(findings: Finding[], { allow }: Config): boolean {
  return withoutAllowed(findings, allow).some(({ severity }) => severity === 'error');
}

function hasAbsentField(trace: Trace[]): boolean {
  return trace.some(
    (field) =>
      field.state === 'absent' ||
      (field.kind !== 'value' && field.records.some(({ fields }) => hasAbsentField(fields))),
  );
}

/** Extracts the fields of an error page, only so that they can be displayed. Their findings are discarded. */
function traceErrorPage(page: PageText, config: Config, pageContext: PageContext, trace: Trace[]): void {
  try {
    extractFields(page, config, pageContext, [], trace);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** True if the page's own record count shows whether the list is complete, or if every list is confirmed empty. */
function isListLengthKnown({ fields }: Config, { findings, trace }: CheckProgress): boolean {
  if (findings.some(({ code }) => code === 'wrong-count' || code === 'unknown-count')) return false;
  const lists = topListsIn(trace);
  return (
    topLists(fields).some(({ total }) => total) || (lists.length > 0 && lists.every(({ state }) => state === 'empty'))
  );
}

function hasRequiredValue({ fields }: Config, trace: Trace[]): boolean {
  return trace.some(
    ({ state, isFound }, index) => !fields[index]!.isOptional && (state === 'empty' || (state === 'ok' && isFound)),
  );
}

function isEmpty(page: PageText, config: Config, trace: Trace[]): boolean {
  const lists = topListsIn(trace);
  return lists.length > 0 ? lists.every(({ state }) => state === 'empty') : !!emptinessOf(page, config).evidence;
}

function usesBuiltInSigns({ builtInSigns, input }: Config): boolean {
  return builtInSigns && INPUT_FORMATS[input.format].isWebPage === true;
}

function errorPageFindings(page: PageText, config: Config): Finding[] {
  const findings = config.reject.flatMap((marker, index): Finding | [] => {
    const rule = `reject[${index}]`;
    const found = findMarker(page, marker, rule);
    return found
      ? finding('rejected', { match: found.what }, { rule, range: found.range, custom: marker.message })
      : [];
  });
  const sign = usesBuiltInSigns(config) && findings.length === 0 ? errorPageSign(page) : undefined;
  return sign ? [sign] : findings;
}
