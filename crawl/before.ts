// Helpers for the pages that precede a run's first page: the pages of `request.before`, and the page with the form of
// `request.submit`.
import { type Contract, defaultContract } from '../core/contract/contract';
import { isWithinRule } from '../core/contract/rule-path';
import { finding, withoutData } from '../core/findings/findings';
import { contentOf, type Fields, type Finding, type Result } from '../core/result';
import { passes } from '../core/status';
import { REDACTED } from '../core/url';
import type { RunPage } from './page';

/** The variables from the `before` contracts. `shown` is redacted, for output and storage. `real` is for requests. */
export interface BeforeVariables {
  shown: Fields;
  real: Fields;
}

/**
 * Returns the contract for reading the page with the form. That page is HTML whatever the format of the response, and
 * the contract's rules do not apply to it.
 */
export function formContractOf(contract: Contract): Contract {
  const { config } = contract;
  const plain = defaultContract().config;
  const isHtml = config.input.format === 'html' && config.input.convert === undefined;
  const { vars, request, parser } = config;
  return {
    ...contract,
    sha256: `${contract.sha256} form`,
    config: { ...plain, vars, request, parser, ...(isHtml && { input: config.input }) },
    warnings: [],
  };
}

/**
 * Removes the findings that redaction itself caused on a `before` page. A placeholder need not match its secret field's
 * pattern or type, and the page's text is in no result, so redacting it makes no value wrong.
 */
export function withoutRedactionFindings(page: RunPage): RunPage {
  const { analysis, hidden = [] } = page;
  const isCausedByRedaction = ({ code, rule }: Finding): boolean =>
    code === 'secret-hidden' ||
    (code === 'secret-in-value' && rule === undefined) ||
    hidden.some((name) => isWithinRule(rule, `fields.${name}`));
  const { status, retryable, meta } = analysis.result;
  const findings = analysis.result.findings.filter((found) => !isCausedByRedaction(found));
  if (findings.some(({ severity }) => severity === 'error'))
    return { ...page, analysis: { ...analysis, result: { ...analysis.result, findings } } };
  const { text, fields } = contentOf(analysis.result);
  const placeholders = Object.fromEntries(hidden.map((name) => [name, `${REDACTED}_${name}_`]));
  const result: Result = {
    status: passes(status) ? status : 'ok',
    retryable,
    text,
    fields: { ...fields, ...placeholders },
    findings,
    meta,
  };
  return { ...page, analysis: { ...analysis, result } };
}

/**
 * Strips the content from a page on which the secret fields in `failedSecrets` could not be read. The page may still
 * contain their values, so it must not be quoted or saved.
 */
export function withoutPageContent(page: RunPage, failedSecrets: readonly string[]): RunPage {
  const { status, retryable, meta, findings: all } = page.analysis.result;
  const findings = all.map(({ range: _range, ...found }): Finding => {
    const name = failedSecrets.find((each) => isWithinRule(found.rule, `fields.${each}`));
    if (name === undefined) return found;
    return withoutData(finding('secret-not-read', { code: found.code }, { rule: found.rule, path: name }));
  });
  const result = { status, retryable, findings, meta };
  return { ...page, bytes: undefined, analysis: { result, findings, links: { followed: [], lists: [] } } };
}

/**
 * Builds the variables from `fields`, the result of a `before` contract's whole run. In `real`, a field that came from
 * the first page alone has its secrets restored.
 */
export function beforeVariablesOf(fields: Fields, { analysis, original }: RunPage): BeforeVariables {
  const [redacted, real] = [analysis, original?.analysis ?? analysis].map(({ result }) => contentOf(result).fields);
  const firstPageEntries = Object.entries(real!).filter(
    ([name]) => JSON.stringify(redacted![name]) === JSON.stringify(fields[name]),
  );
  return { shown: fields, real: { ...fields, ...Object.fromEntries(firstPageEntries) } };
}
