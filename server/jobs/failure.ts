// Converts a job's errors for display in the editor. They may come from a scheduled run or from Check Now.
import { basename } from 'node:path';
import { allLinkedContracts } from '../../core/contract/contract';
import { isAcceptable } from '../../core/findings/baseline';
import { errorsOf, type Finding } from '../../core/result';
import { FILE_START } from '../lsp';
import type { JobFailure } from '../protocol';
import { uriOf } from '../uris';
import type { Workspace } from '../workspace/workspace';

/**
 * The findings may come from a state file, in which only `code` and `message` are validated, so the other properties
 * are checked here.
 */
export function jobFailureOf(
  { contracts }: Workspace,
  uri: string,
  { status, findings }: { status: string; findings: Finding[] },
  kept?: string,
): JobFailure {
  const root = contracts.saved(uri);
  const linked = root.contract ? allLinkedContracts(root.contract) : [];
  const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  const errors = errorsOf({ findings }).map(({ code, message, rule, page, contract }) => {
    const file = linked.find(({ path }) => basename(path) === basename(textOf(contract) ?? ''));
    const ruleOwner = file ? contracts.saved(uriOf(file.path)) : root;
    const location = ruleOwner.locationOf(textOf(rule) ?? 'url') ??
      ruleOwner.locationOf('url') ?? { uri: ruleOwner.uri, range: FILE_START };
    return { code, message, page: textOf(page), location };
  });
  const unknownError = {
    code: 'cannot-run',
    message: 'The state folder does not say why.',
    location: { uri, range: FILE_START },
  };
  return {
    status,
    errors: errors.length > 0 ? errors : [unknownError],
    kept: kept && uriOf(kept),
    canAccept: errors.length > 0 && errors.every(({ code }) => isAcceptable(code)),
  };
}
