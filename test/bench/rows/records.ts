// Compares the speed of extracting a long list of records with cheerio.
import { library, peers } from '../inputs';
import { LISTS } from '../records';
import { ms, report, times } from '../report';
import { interleaved } from '../timing';

const COUNT = 10_000;

export async function records() {
  const { recordsByCheerio } = await peers();
  const list = LISTS.find(({ name }) => name === 'each')!;
  const [page, contract] = [list.page(COUNT), library.parseContract(list.contract)];
  const contenders = [() => library.check(page, contract).fields!.l as unknown[], () => recordsByCheerio(page)];
  if (contenders.some((read) => read().length !== COUNT)) throw new Error('Records were lost.');
  const [ours, theirs] = (await interleaved(contenders, 15)) as [number, number];
  report(
    'a version, a date and a price in each',
    `${ms(ours)} against ${ms(theirs)}, ${times(theirs / ours)}`,
    theirs >= 2 * ours,
  );
}
