import { childrenOf, startTagOf } from '../parse/tree';
import type { Range } from '../range';
import type { Finding } from '../result';
import { htmlElementOf, type PageText } from './page-text';

/** An error finding. `custom` is the rule's own `message`, which comes first. */
export function violation(
  code: string,
  message: string,
  rule: string | undefined,
  range: Range,
  custom?: string,
): Finding {
  const prefix = custom ? `${custom.trim().replace(/[^.!?]$/, '$&.')} ` : '';
  return { code, severity: 'error', message: prefix + message, ...(rule && { rule }), range };
}

/** Where to show that something is absent: the start tag of the root or body, or else the page's first line. */
export function anchorOf({ roots, document }: PageText): Range {
  const html = htmlElementOf(document);
  const element = roots[0] === html ? childrenOf(html).find(({ name }) => name === 'body') : roots[0];
  if (element && !element.isImplied) return startTagOf(element);
  return { start: 0, end: /^.{0,80}/u.exec(document.source)![0].length };
}
