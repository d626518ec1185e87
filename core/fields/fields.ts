import { inheritedTop } from '../contract/field-expressions';
import { fieldsOptionalOnPage } from '../contract/plan';
import { isWithinRule } from '../contract/rule-path';
import type { Config } from '../contract/schema';
import type { Finding } from '../result';
import type { PageText } from '../text/page-text';
import { readChoices } from './choice';
import { readComputed } from './compute';
import { readEmbeddedDocuments } from './document';
import { type PageContext, Extraction } from './extraction';
import { readGroups, readTopField } from './group';
import { readLists } from './list';
import type { ReadField } from './scope';
import { readTemplates } from './template';
import type { Trace } from './trace';
import { absentTrace, readValues } from './value';

/** Reads each top-level field. Appends its trace to `trace`, and its findings, in page order, to `findings`. */
export function extractFields(
  page: PageText,
  config: Config,
  pageContext: PageContext,
  findings: Finding[],
  trace: Trace[],
): void {
  const extraction = new Extraction(page, config, pageContext);
  // A later page need not have the `unneeded` fields. If it has them, they are shown, and its `count` is compared with
  // the first page's.
  const unneeded = fieldsOptionalOnPage(config.fields, pageContext.pageNumber, inheritedTop(config) !== undefined);
  for (const field of config.fields) {
    trace.push(readTopField(extraction, unneeded.includes(field) ? { ...field, isOptional: true } : field, readField));
    for (const finding of extraction.takeFindings().toSorted((a, b) => a.range!.start - b.range!.start)) {
      if (!unneeded.some(({ rule }) => isWithinRule(finding.rule, rule))) findings.push(finding);
    }
  }
}

export const readField: ReadField = (extraction, field, scopes) => {
  if (field.waitsFor === 'follow' || (field.waitsFor && !extraction.hasCompleteLists))
    return scopes.map((scope) => ({ ...absentTrace(field, scope), isDeferred: true }));
  if (field.kind === 'choice' ? field.isByShape : field.document)
    return readEmbeddedDocuments(extraction, field, scopes, readField);
  if (field.kind === 'choice') return readChoices(extraction, field, scopes, readField);
  if (field.kind === 'group') return readGroups(extraction, field, scopes, readField);
  if (field.kind === 'list') return readLists(extraction, field, scopes, readField);
  const { source } = field;
  if (source.kind === 'compute') return readComputed(extraction, field, source, scopes, readField);
  if (source.kind === 'template') return readTemplates(extraction, field, source, scopes, readField);
  return readValues(extraction, field, source, scopes);
};
