// A checked page keeps no bytes to decode again, so these fixes rest on what each setting is certain to do.
import { setValue } from '../../core/contract/edit';
import type { Finding } from '../../core/result';
import type { Proposal } from '../edits/proposal';
import { type Context, goodFixturesOf } from '../edits/trial';
import type { CheckedPage } from '../pages';

export function encodingFixes(context: Context, finding: Finding): Proposal[] {
  const { contract, page } = context;
  const { code, rule, range } = finding;
  const fix = (title: string, key: string, value: string): Proposal => ({
    kind: 'fix',
    title: `${title} (input.${key}: ${value})`,
    edits: setValue(contract.source, ['input', key], value),
  });
  const readAs = (encoding: string): Proposal[] =>
    goodFixturesOf(context).every((fixture) => isIn(fixture, encoding))
      ? [fix(`Read pages as ${encoding}`, 'encoding', encoding)]
      : [];
  if (code === 'encoding-suspect') return readAs('utf-8');
  // Without a range, no byte is at fault: the declared encoding itself is refused.
  if (code !== 'decode-failed' || rule !== 'input.encoding' || !range) return [];
  // windows-1252 has a character for every byte, and is the usual truth behind a page that is not UTF-8.
  const likely = page.analysis.result.meta.encoding === 'utf-8' ? readAs('windows-1252') : [];
  const certain = showsUtf8(finding) ? readAs('utf-8') : [];
  return [...certain, ...likely, fix('Replace the bytes that cannot be read', 'onDecodeError', 'replace')];
}

/** Whether a finding says that the page is UTF-8, though it declares otherwise. */
export function showsUtf8({ code, message }: Finding): boolean {
  return code === 'encoding-suspect' || (code === 'decode-failed' && message.includes('input.encoding to utf-8'));
}

function isIn({ analysis: { source = '', result } }: CheckedPage, encoding: string): boolean {
  const isAscii = /^\p{ASCII}*$/u.test(source) && source.length === result.meta.bytes;
  const isMislabelled = result.findings.some(showsUtf8);
  return isAscii || (isMislabelled ? 'utf-8' : result.meta.encoding) === encoding;
}
