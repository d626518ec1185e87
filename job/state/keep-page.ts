// Saves the page that failed a run, together with the context that is needed to reproduce the failure.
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
import { keptPageSuffixOf } from '../../project/replay';
import { fileStemOf } from '../read-page';

/**
 * Saves the page that failed a run, and returns its path. The file name contains a hash of the bytes, so no other page
 * is overwritten, and a failure that repeats every night is saved once. Throws a `UserError` if it cannot be written.
 */
export function keepFailedPage(folder: string, root: ContractFile, run: Run): string | undefined {
  const { first, failed = first } = run;
  const { bytes, name, analysis, file = root } = failed;
  // A page that is too large is not saved, because only its start was read.
  if (!bytes?.length || analysis.result.findings[0]?.code === 'too-large') return undefined;
  // The job's name is hashed too, because several jobs may fail on the same bytes with different variables.
  const digest = createHash('sha256')
    .update(bytes)
    .update(root.contract.job ?? '');
  const [extension] = INPUT_FORMATS[file.contract.config.input.format].extensions;
  const path = join(
    folder,
    `${fileStemOf(name!)}-${digest.digest('hex').slice(0, 12)}${keptPageSuffixOf(failed)}.${extension}`,
  );
  const kept = keptPageOf(root, run, failed);
  // Keep the earlier file if only the time differs, so that a committed state folder does not change on every run.
  const earlier = attempt(() => readKeptPage(path));
  const isSame =
    earlier &&
    formatKeptPage({ ...kept, checkContext: { ...kept.checkContext, now: earlier.checkContext.now } }) ===
      formatKeptPage(earlier);
  writeFiles([
    { path: keptFileOf(path), content: formatKeptPage(isSame ? earlier : kept) },
    { path, content: bytes },
  ]);
  return path;
}

function keptPageOf(root: ContractFile, run: Run, page: RunPage): KeptPage {
  const { checkContext, analysis, name, file = root } = page;
  const { job, chosenVars } = root.contract;
  // A followed contract has no job of its own. It gets the job's values for the variables that it declares.
  const vars = { ...(page.file ? file.contract.config.vars : chosenVars), ...checkContext.vars };
  const errors = errorsOf(run.result).filter((found) => pageOfFinding(run, found) === page);
  const shownByPage = analysis.result.meta.sha256 === null ? [] : analysis.findings.map(({ code }) => code);
  return {
    checkContext: {
      ...checkContext,
      // An error response has no final URL, so the requested URL is stored.
      url: checkContext.url ?? (name !== undefined && isUrl(name) && URL.canParse(name) ? name : undefined),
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
