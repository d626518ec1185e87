import type { Config } from '../contract/schema';
import type { Finding } from '../result';
import type { PageText } from '../text/page-text';
import { emptinessOf } from './emptiness';
import { type Circumstances, Extraction } from './extraction';
import { readLists } from './list';
import { pageScope } from './scope';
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
  const extraction = new Extraction(page, circumstances);
  for (const field of config.fields) {
    const scopes = [pageScope(extraction)];
    if (field.kind === 'value') trace.push(...readValues(extraction, field, scopes));
    else trace.push(...readLists(extraction, field, scopes, emptinessOf(page, config, field)));
    const own = extraction.findings.splice(0).toSorted((a, b) => a.range!.start - b.range!.start);
    for (const finding of own) findings.push(finding);
  }
}
