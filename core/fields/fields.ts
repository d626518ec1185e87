import { unneededFields } from '../contract/plan';
import { isWithin } from '../contract/rule-path';
import type { Config } from '../contract/schema';
import type { Finding } from '../result';
import type { PageText } from '../text/page-text';
import { readChoices } from './choice';
import { type Circumstances, Extraction } from './extraction';
import { readGroups } from './group';
import { readLists } from './list';
import { pageScope, type ReadField } from './scope';
import { readTemplates } from './template';
import type { Trace } from './trace';
import { readValues } from './value';

/** Adds each top-level field to `trace`, and what is wrong with it to `findings`, in the page's order. */
export function extractFields(
  page: PageText,
  config: Config,
  circumstances: Circumstances,
  findings: Finding[],
  trace: Trace[],
): void {
  const extraction = new Extraction(page, config, circumstances);
  const scopes = config.fields.length > 0 ? [pageScope(extraction)] : [];
  // A later page need not have them. Where it does, they are shown, and its `count` is compared with the first page's.
  const unneeded = unneededFields(config.fields, circumstances.pageNumber);
  for (const field of config.fields) {
    trace.push(...readField(extraction, unneeded.includes(field) ? { ...field, isOptional: true } : field, scopes));
    for (const finding of extraction.takeFindings().toSorted((a, b) => a.range!.start - b.range!.start)) {
      if (!unneeded.some(({ rule }) => isWithin(finding.rule, rule))) findings.push(finding);
    }
  }
}

export const readField: ReadField = (extraction, field, scopes) => {
  if (field.kind === 'choice') return readChoices(extraction, field, scopes, readField);
  if (field.kind === 'group') return readGroups(extraction, field, scopes, readField);
  if (field.kind === 'list') return readLists(extraction, field, scopes, readField);
  const { source } = field;
  return source.kind === 'template'
    ? readTemplates(extraction, field, source, scopes, readField)
    : readValues(extraction, field, source, scopes);
};
