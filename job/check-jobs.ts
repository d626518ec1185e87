// The checks of a run's jobs, several at once. They start without their baselines' locks: a run that held several could
// wait for another that waits for it. A job whose baseline is saved meanwhile is checked again when its turn comes.
import { hasPreparation } from '../core/contract/pages';
import { attempt } from '../core/errors';
import { jobAddress } from '../core/requests/address';
import { withKnownDetails } from './baseline/compare';
import { checkWithLinks } from './check-run';
import type { RunOptions } from './crawl-site';
import type { Job } from './find-jobs';
import type { PageReader } from './read-page';
import { jobFilesOf, versionOf } from './state-folder';
import { workAhead } from './work-ahead';

/** More would only wait for the origin's limit on requests, and take the places of jobs at other origins. */
const MAX_JOBS_AT_ORIGIN = 2;
/** Of the pages behind the results that wait for their turn. */
const MAX_WAITING_BYTES = 4_000_000;

type Checked = Awaited<ReturnType<typeof checkWithLinks>>;

/** Gives a job's run. To be called with its baseline's lock held, and only for a job that has a `file`. */
export type CheckJob = () => Promise<Checked>;

interface Setup {
  /** One for all jobs, as it holds the limits for each origin. */
  reader: PageReader;
  state: string;
  concurrency: number;
  /** Asked when a check starts, for the clock. */
  options(this: void): RunOptions;
}

/** In the order of `jobs`. The caller finishes with each before it asks for the next. */
export function* checksOf(jobs: readonly Job[], setup: Setup): Generator<[Job, CheckJob]> {
  // As at the start of the run, since a job may be given a page that an earlier one has downloaded.
  const versions = new Map(jobs.map((job) => [job, versionOf(job.baseline)]));
  const origins = new Map(jobs.map((job) => [job, originOf(job)]));
  const checks = workAhead(jobs, {
    concurrency: setup.concurrency,
    work: (job) => checkJob(job, setup),
    canStart(job, running) {
      const origin = origins.get(job);
      const beside = running.filter((other) => origin && origins.get(other) === origin);
      // A site may end one session when the same user starts another.
      return beside.length < MAX_JOBS_AT_ORIGIN && !(mayLogIn(job) && beside.some(mayLogIn));
    },
    weightOf: (run) => (run?.result.meta.bytes ?? 0) * (run?.result.meta.pages ?? 1),
    maxWeight: MAX_WAITING_BYTES,
  });
  for (const [job, early] of checks) {
    const check: CheckJob = async () => {
      const isCurrent = versionOf(job.baseline) === versions.get(job);
      const run = await early;
      if (isCurrent) return run!;
      setup.reader.forget();
      return (await checkJob(job, setup))!;
    };
    yield [job, check];
  }
}

async function checkJob(job: Job, { reader, state, options }: Setup): Promise<Checked | undefined> {
  if (!('file' in job)) return undefined;
  const cache = jobFilesOf(state, job.baseline).pages;
  const { contract } = job.file;
  return withKnownDetails(job.baseline, contract, (known) =>
    checkWithLinks(reader, undefined, contract, { ...options(), cache, known }),
  );
}

function originOf(job: Job): string | undefined {
  return 'file' in job ? attempt(() => new URL(jobAddress(job.file.contract.config)!).origin) : undefined;
}

function mayLogIn(job: Job): boolean {
  return 'file' in job && hasPreparation(job.file.contract.config);
}
