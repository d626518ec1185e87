import { analyse, type AnalyseOptions } from '../../../core/analyse';
import { parseContract } from '../../../core/contract/contract';
import { contentOf } from '../../../core/result';

export const NOW = '2026-03-10T12:00:00.000Z';

/**
 * Checks a page against `fields` (YAML) and the other contract keys in `rest`. Each finding gains `at`, the source text
 * that its range covers.
 */
export function run(fields: string, html: string | Uint8Array, rest = '', options: Partial<AnalyseOptions> = {}) {
  const contract = parseContract(`version: 1\nfields: { ${fields} }\n${rest}`);
  const { result, source, trace, page } = analyse(html, contract, { now: NOW, ...options });
  const sourceOf = (range) => range && source!.slice(range.start, range.end);
  return {
    status: result.status,
    fields: contentOf(result).fields as any,
    findings: result.findings.map((finding) => ({ ...finding, at: sourceOf(finding.range) })),
    codes: result.findings.map(({ code }) => code),
    trace: trace as any,
    page: page!,
    sourceOf,
  };
}

export function repeat(count: number, part: (index: number) => string) {
  return Array.from({ length: count }, (_, index) => part(index)).join('');
}
