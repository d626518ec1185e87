import type { Analysis } from '../core/analyse';
import { contentOf, detached, type Finding, type Result } from '../core/result';
import { passes } from '../core/status';
import type * as Markdown from '../core/text/markdown/markdown';

const TOO_LARGE: Finding = {
  code: 'markdown-failed',
  severity: 'error',
  message: 'A single list, table or paragraph is too large to convert to Markdown. Skip it, or use the text format.',
};

/** The result with Markdown as its text. */
export function withMarkdown({ result, page }: Analysis): Result {
  if (!page || !passes(result.status)) return result;
  // Loaded on first use: the converters would slow every start.
  const { markdownOf } = require('../core/text/markdown/markdown') as typeof Markdown;
  try {
    return { ...result, text: detached(markdownOf(page)) };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const { text: _text, fields: _fields, findings, meta, ...head } = result;
    return { ...head, status: 'parse-failed', partial: contentOf(result), findings: [TOO_LARGE, ...findings], meta };
  }
}
