// Measures how time and memory grow with ten times the input. Time is measured inside one warm process, because
// start-up time would hide the growth. Memory is the command's peak minus its peak on a tiny page.
import { join } from 'node:path';
import { COMMAND } from '../../support/command';
import { CONTRACT, library, medianPage, node, type Page, peakMemory, repeated, scratch } from '../inputs';
import { LISTS } from '../records';
import { megabytes, ms, report, times } from '../report';
import { interleaved } from '../timing';

const NAME = 'site.extract.yaml';

interface Load {
  work: () => unknown;
  peak: () => number;
}

export async function scaling(pages: Page[]) {
  const page = medianPage(pages);
  const nothing = checkLoad(CONTRACT, '<p>A page with next to nothing on it.');
  // The first run may have to write the code cache.
  const idle = Math.min(nothing.peak(), nothing.peak());
  const compare = async (what: string, size: number, load: (size: number) => Load) => {
    const [small, large] = [load(size), load(10 * size)];
    // The small input runs ten times in a row, so that both sizes incur their share of garbage collection.
    const tenSmall = () => Array.from({ length: 10 }, () => void small.work());
    const [ten, time] = (await interleaved([tenSmall, large.work], 7)) as [number, number];
    const [smallPeak, largePeak] = [small.peak() - idle, large.peak() - idle];
    const [timeRatio, memoryRatio] = [(10 * time) / ten, largePeak / smallPeak];
    const timeFigure = `${ms(ten / 10)} to ${ms(time)}, ${times(timeRatio)}`;
    const memoryFigure = `${megabytes(smallPeak)} to ${megabytes(largePeak)}, ${times(memoryRatio)}`;
    report(what, `${timeFigure}; ${memoryFigure}`, Math.max(timeRatio, memoryRatio) <= 12);
  };
  await compare(`1 to 10 MB of ${page.name}`, 10, (count) =>
    checkLoad(CONTRACT, repeated(page, count * page.bytes.length)),
  );
  for (const list of LISTS) {
    const status = list.name === 'failing' ? 'contract-failed' : 'ok';
    await compare(`1,000 to 10,000 records: ${list.name}`, 1000, (count) =>
      checkLoad(list.contract, list.page(count), status),
    );
  }
  await compare('20 to 200 fixtures', 20, (count) => fixtureTestLoad(page, count));
}

function checkLoad(source: string, page: string | Buffer, expected = 'ok'): Load {
  const contract = library.parseContract(source);
  return {
    work() {
      const { status } = library.check(page, contract);
      if (status !== expected) throw new Error(`Expected ${expected}, but got ${status}.`);
    },
    peak: () => peakMemory(scratch({ [NAME]: source, 'page.html': page }), 'check', NAME, 'page.html'),
  };
}

function fixtureTestLoad({ bytes }: Page, count: number): Load {
  const fixtures = Array.from({ length: count }, (_, index) => [`site/${index}.html`, bytes]);
  const cwd = scratch({ [NAME]: CONTRACT, ...Object.fromEntries(fixtures) });
  node(cwd, COMMAND, 'test', '--update');
  return {
    work() {
      if (library.listFixtures(join(cwd, NAME)).some((fixture) => fixture.run().difference))
        throw new Error('A fixture failed.');
    },
    peak: () => peakMemory(cwd, 'test'),
  };
}
