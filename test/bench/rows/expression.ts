// Measures the time that a `compute` or `where` expression adds to a long list.
import { library } from '../inputs';
import { ms, report } from '../report';
import { interleaved } from '../timing';

const COUNT = 10_000;
const MAX_ADDED_MS = 500;

const FIELDS = 'total: { select: b, type: integer }, taken: { select: i, type: integer }';
const LISTS = {
  none: `fields: { ${FIELDS} }`,
  compute: `fields: { ${FIELDS}, free: { compute: total - taken, type: integer } }`,
  where: `where: total > taken, fields: { ${FIELDS} }`,
};

export async function expression() {
  const page = Array.from({ length: COUNT }, (_, index) => `<li><b>${index + 9}</b> <i>${index % 9}</i>`).join('\n');
  const contenders = Object.values(LISTS).map((keys) => {
    const contract = library.parseContract(`version: 1\nfields: { l: { each: li, ${keys} } }`);
    return () => library.check(page, contract).fields!.l as unknown[];
  });
  if (contenders.some((read) => read().length !== COUNT)) throw new Error('Records were lost.');
  const [plain, ...others] = (await interleaved(contenders, 7)) as [number, ...number[]];
  others.forEach((time, index) => {
    const added = time - plain;
    report(Object.keys(LISTS)[index + 1]!, `${ms(added)} more than ${ms(plain)}`, added <= MAX_ADDED_MS);
  });
}
