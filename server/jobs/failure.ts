// A job's errors as the editor shows them, whether a scheduled run or a check in the editor has found them.
import { basename } from 'node:path';
import { allLinked } from '../../core/contract/contract';
import { isAcceptable } from '../../core/findings/baseline';
import { errorsOf, type Finding } from '../../core/result';
import { TOP } from '../lsp';
import type { JobFailure } from '../protocol';
import { uriOf } from '../uris';
import type { Workspace } from '../workspace/workspace';

/** The findings may come from a state file, which is only known to give each a code and a message. */
export function jobFailureOf(
  { contracts }: Workspace,
  uri: string,
  { status, findings }: { status: string; findings: Finding[] },
  kept?: string,
): JobFailure {
  const root = contracts.saved(uri);
  const linked = root.contract ? allLinked(root.contract) : [];
  const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  const errors = errorsOf({ findings }).map(({ code, message, rule, page, contract }) => {
    const file = linked.find(({ path }) => basename(path) === basename(textOf(contract) ?? ''));
    const reader = file ? contracts.saved(uriOf(file.path)) : root;
    const location = reader.locationOf(textOf(rule) ?? 'url') ??
      reader.locationOf('url') ?? { uri: reader.uri, range: TOP };
    return { code, message, page: textOf(page), location };
  });
  const unknown = { code: 'cannot-run', message: 'The state folder does not say why.', location: { uri, range: TOP } };
  return {
    status,
    errors: errors.length > 0 ? errors : [unknown],
    kept: kept && uriOf(kept),
    canAccept: errors.length > 0 && errors.every(({ code }) => isAcceptable(code)),
  };
}
