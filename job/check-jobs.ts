// Checks a run's jobs concurrently. A check starts without its baseline's lock, because two runs that each hold several
// locks could deadlock. If another run saves a job's baseline in the meantime, that job is checked again when its turn
// comes.
import { hasPreliminaryRequest } from '../core/contract/pages';
import { attempt } from '../core/errors';
import { jobAddress } from '../core/requests/address';
import { withKnownDetails } from './baseline/compare';
import { checkWithLinks } from './check-run';
import type { RunOptions } from './crawl-site';
import type { Job } from './find-jobs';
import type { PageReader } from './read-page';
import { jobFilesOf, baselineVersionOf } from './state-folder';
import { workAhead } from './work-ahead';

/**
 * More jobs at one origin would only wait for its request limit, and would use slots that other origins' jobs could
 * have.
 */
const MAX_JOBS_AT_ORIGIN = 2;
/** The limit on the total size of the pages whose results are waiting for their turn. */
const MAX_WAITING_BYTES = 4_000_000;

type CheckedRun = Awaited<ReturnType<typeof checkWithLinks>>;

/** Returns a job's run. Call it with the baseline's lock held, and only for a job that has a `file`. */
export type CheckJob = () => Promise<CheckedRun>;

interface CheckSetup {
  /** All jobs share one reader, because it enforces the limits for each origin. */
  reader: PageReader;
  state: string;
  concurrency: number;
  /** Called when each check starts, so that each gets the current time. */
  options(this: void): RunOptions;
}

/** Yields the checks in the order of `jobs`. The caller must finish each check before it takes the next. */
export function* checksOf(jobs: readonly Job[], setup: CheckSetup): Generator<[Job, CheckJob]> {
  // Record the versions at the start of the run, because a job may reuse a page that an earlier job downloaded.
  const versions = new Map(jobs.map((job) => [job, baselineVersionOf(job.baseline)]));
  const origins = new Map(jobs.map((job) => [job, originOf(job)]));
  const checks = workAhead(jobs, {
    concurrency: setup.concurrency,
    work: (job) => checkJob(job, setup),
    canStart(job, running) {
      const origin = origins.get(job);
      const sameOriginJobs = running.filter((other) => origin && origins.get(other) === origin);
      // Only one job at a time logs in to an origin, because a site may end a session when the same user starts
      // another.
      return sameOriginJobs.length < MAX_JOBS_AT_ORIGIN && !(mayLogIn(job) && sameOriginJobs.some(mayLogIn));
    },
    weightOf: (run) => (run?.result.meta.bytes ?? 0) * (run?.result.meta.pages ?? 1),
    maxWeight: MAX_WAITING_BYTES,
  });
  for (const [job, earlyCheck] of checks) {
    const check: CheckJob = async () => {
      const isCurrent = baselineVersionOf(job.baseline) === versions.get(job);
      const run = await earlyCheck;
      if (isCurrent) return run!;
      setup.reader.clearDownloads();
      return (await checkJob(job, setup))!;
    };
    yield [job, check];
  }
}

async function checkJob(job: Job, { reader, state, options }: CheckSetup): Promise<CheckedRun | undefined> {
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
  return 'file' in job && hasPreliminaryRequest(job.file.contract.config);
}
