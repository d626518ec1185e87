// Keeping the page that failed a run, with what the run knew of it.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { attempt } from '../../core/errors';
import { INPUT_FORMATS } from '../../core/parse/input-formats';
import { errorsOf } from '../../core/result';
import { isUrl } from '../../core/url';
import { pageOfFinding, type Run } from '../../crawl/crawl';
import type { RunPage } from '../../crawl/page';
import type { ContractFile } from '../../project/contracts';
import { writeFiles } from '../../project/file-changes';
import { formatKeptPage, keptFileOf, type KeptPage, readKeptPage } from '../../project/kept-page';
import { roleMarkOf } from '../../project/replay';
import { fileStemOf } from '../read-page';

/**
 * Keeps the page that failed a run, and gives its path. The name holds the bytes' hash: no other page is replaced, and the
 * same failure each night is kept once. Throws a `UserError` if it cannot be written.
 */
export function keepFailedPage(folder: string, root: ContractFile, run: Run): string | undefined {
  const { first, failed = first } = run;
  const { bytes, name, analysis, file = root } = failed;
  // Of a page that is too large, only the start was read.
  if (!bytes?.length || analysis.result.findings[0]?.code === 'too-large') return undefined;
  // The jobs of one contract may fail on the same bytes, each with its own variables.
  const digest = createHash('sha256')
    .update(bytes)
    .update(root.contract.job ?? '');
  const [ending] = INPUT_FORMATS[file.contract.config.input.format].endings;
  const path = join(folder, `${fileStemOf(name!)}-${digest.digest('hex').slice(0, 12)}${roleMarkOf(failed)}.${ending}`);
  const kept = keptPageOf(root, run, failed);
  // A state folder that is committed should not change with the clock alone.
  const earlier = attempt(() => readKeptPage(path));
  const isSame =
    earlier &&
    formatKeptPage({ ...kept, given: { ...kept.given, now: earlier.given.now } }) === formatKeptPage(earlier);
  writeFiles([
    { path: keptFileOf(path), content: formatKeptPage(isSame ? earlier : kept) },
    { path, content: bytes },
  ]);
  return path;
}

function keptPageOf(root: ContractFile, run: Run, page: RunPage): KeptPage {
  const { given, analysis, name, file = root } = page;
  const { job, chosenVars } = root.contract;
  // A followed contract has no job, but the job's values of the variables that it declares.
  const vars = { ...(page.file ? file.contract.config.vars : chosenVars), ...given.vars };
  const errors = errorsOf(run.result).filter((found) => pageOfFinding(run, found) === page);
  const shownByPage = analysis.result.meta.sha256 === null ? [] : analysis.findings.map(({ code }) => code);
  return {
    given: {
      ...given,
      // An error status comes without a final address.
      url: given.url ?? (name !== undefined && isUrl(name) && URL.canParse(name) ? name : undefined),
      job: page.file ? undefined : job,
      vars: Object.keys(vars).length > 0 || (page.file && job !== undefined) ? vars : undefined,
    },
    contract: file.name,
    isLinked: page.file && true,
    contractSha256: file.contract.sha256,
    runErrors: errors.filter(({ code }) => !shownByPage.includes(code)).map(({ code, message }) => ({ code, message })),
    codes: [...new Set(errorsOf(analysis.result).map(({ code }) => code))],
  };
}
