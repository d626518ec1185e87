// Measures the time and memory of jobs with many pages, and of runs with many jobs, against loopback servers.
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { COMMAND, run } from '../../support/command';
import { casesUpTo, listPage } from '../../support/tribunal';
import { medianPage, type Page, scratch } from '../inputs';
import { megabytes, ms, report } from '../report';
import { timed } from '../timing';

/**
 * A preloaded script that prints two figures at exit: the live memory when the result was written, which is when most
 * is retained, and the peak resident memory.
 */
const PROBE = `data:text/javascript,
  const write = process.stdout.write.bind(process.stdout);
  let live = 0;
  process.stdout.write = (...all) => {
    gc(); gc();
    live = Math.max(live, process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers);
    return write(...all);
  };
  process.on("exit", () => console.error(live, 1024 * process.resourceUsage().maxRSS));`;

const FIELDS = 'fields: { cases: { each: .case, key: id, fields: { id: .id, filed: { select: time, type: date } } } }';

async function withServer(handler: RequestListener, work: (origin: string) => Promise<void>) {
  const server = createServer(handler);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}`).finally(() => server.close());
}

async function runOrThrow(cwd: string, ...args: string[]) {
  const ended = await run(process.execPath, args, cwd);
  if (ended.code !== 0) throw new Error(`${args.join(' ')} failed:\n${ended.stdout.slice(-999)}${ended.stderr}`);
  return ended;
}

export async function details(pages: Page[]) {
  const { name, bytes } = medianPage(pages);
  const cwd = scratch({
    'list.extract.yaml': `version: 1
next: a[rel=next]
fields:
  cases: { each: .case, key: link, fields: { link: { select: a, attr: href, type: url }, page: { follow: link, contract: page.extract.yaml } } }`,
    'page.extract.yaml': 'version: 1\nfields: { title: { select: title, pick: first } }',
  });
  const liveSizes: number[] = [];
  for (const count of [100, 1000, 3000]) {
    const cases = casesUpTo(count);
    const handler: RequestListener = ({ url }, response) =>
      response.end(url!.startsWith('/cases/') ? bytes : listPage(cases, Number(url!.split('=')[1] ?? 1), 200));
    await withServer(handler, async (origin) => {
      const call = [
        '--expose-gc',
        '--import',
        PROBE,
        COMMAND,
        'check',
        'list.extract.yaml',
        `${origin}/cases`,
        '--json',
      ];
      const start = performance.now();
      const [live, peak] = (await runOrThrow(cwd, ...call)).stderr.split(' ').map(Number) as [number, number];
      // Only the result should grow with the number of pages. Retaining a page would add the page's whole size.
      const isFlat = count === 100 ? undefined : (live - liveSizes[0]!) / (count - 100) < bytes.length / 20;
      liveSizes.push(live);
      const figures = `live ${megabytes(live)}, peak ${megabytes(peak)}, ${ms(performance.now() - start)}`;
      report(`${count} times ${name}, ${bytes.length} bytes`, figures, isFlat);
    });
  }
}

export async function manyContracts() {
  const page = listPage(casesUpTo(25), 1, 25);
  await withServer(
    (_, response) => response.end(page),
    async (origin) => {
      const jobs = Array.from({ length: 200 }, (_, at) => [`${at}.extract.yaml`, `${origin}/${at}`] as const);
      const cwd = scratch(Object.fromEntries(jobs.map(([name, url]) => [name, `version: 1\nurl: ${url}\n${FIELDS}`])));
      const together = await timed(() => runOrThrow(cwd, COMMAND, 'run', '--state', 'state'));
      const apart = await timed(async () => {
        for (const [name, url] of jobs)
          await runOrThrow(cwd, COMMAND, 'check', name, url, '--baseline', `apart/${name}.json`);
      });
      const figures = `${ms(together)} against ${ms(apart)}, 1/${(apart / together).toFixed(1)}`;
      report('200 contracts, each writing its first baseline', figures, 5 * together <= apart);
    },
  );
}

/**
 * Measures `run` over many origins. Jobs with the same origin are adjacent, which is the harder order for the
 * scheduler.
 */
export async function fleet() {
  let page = listPage(casesUpTo(25), 1, 25);
  let responseDelayMs = 200;
  const origins: string[] = [];
  const handler: RequestListener = (_, response) => void setTimeout(() => response.end(page), responseDelayMs);
  const withOrigins = (count: number, work: () => Promise<void>): Promise<void> =>
    count === 0 ? work() : withServer(handler, (origin) => (origins.push(origin), withOrigins(count - 1, work)));
  const folderOf = (count: number) => {
    const contractOf = (at: number) => [
      `${String(at).padStart(4, '0')}.extract.yaml`,
      `version: 1\nurl: ${origins[Math.floor((at * origins.length) / count)]}/${at}\n${FIELDS}`,
    ];
    return scratch(Object.fromEntries(Array.from({ length: count }, (_, at) => contractOf(at))));
  };
  await withOrigins(20, async () => {
    const cwd = folderOf(200);
    const atOnce = await timed(() => runOrThrow(cwd, COMMAND, 'run', '--state', 'at-once'));
    const oneByOne = await timed(() => runOrThrow(cwd, COMMAND, 'run', '--state', 'one-by-one', '--concurrency', '1'));
    const figures = `${ms(atOnce)} against ${ms(oneByOne)}, 1/${(oneByOne / atOnce).toFixed(1)}`;
    report('200 jobs on 20 origins that answer in 200 ms', figures, 5 * atOnce <= oneByOne);

    responseDelayMs = 0;
    page += `<!-- ${'padding '.repeat(25_000)} -->`;
    const liveSizes: number[] = [];
    for (const count of [100, 400]) {
      const call = ['--expose-gc', '--import', PROBE, COMMAND, 'run', '--state', 'state'];
      const [live, peak] = (await runOrThrow(folderOf(count), ...call)).stderr.split(' ').map(Number) as [
        number,
        number,
      ];
      // Memory should grow only by the contracts, not by their pages.
      const isFlat = liveSizes[0] === undefined ? undefined : (live - liveSizes[0]) / (count - 100) < page.length / 5;
      liveSizes.push(live);
      report(
        `${count} jobs with pages of ${page.length} bytes`,
        `live ${megabytes(live)}, peak ${megabytes(peak)}`,
        isFlat,
      );
    }
  });
}
