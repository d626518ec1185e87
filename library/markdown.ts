import type { Analysis } from '../core/analyse';
import { finding, statusOf, withoutData } from '../core/findings/findings';
import { contentOf, copyString, type Result } from '../core/result';
import { passes } from '../core/status';
import type * as Markdown from '../core/text/markdown/markdown';

/** Returns the result with its `text` converted to Markdown. */
export function withMarkdown({ result, page }: Analysis): Result {
  if (!page || !passes(result.status)) return result;
  // Loaded on first use, because loading the converters would slow every start.
  const { markdownOf } = require('../core/text/markdown/markdown') as typeof Markdown;
  try {
    return { ...result, text: copyString(markdownOf(page)) };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const { text: _text, fields: _fields, findings, meta, ...head } = result;
    const failure = finding('markdown-failed', {});
    return {
      ...head,
      status: statusOf(failure),
      partial: contentOf(result),
      findings: [withoutData(failure), ...findings],
      meta,
    };
  }
}
