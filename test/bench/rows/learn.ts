// Times `learn` and `explain` as whole processes, on a real page of 1 MB and on generated lists.
import { COMMAND } from '../../support/command';
import { library, node, type Page, scratch } from '../inputs';
import { ms, report } from '../report';

const SIZE = 1_000_000;
const NAME = 'site.extract.yaml';

export function learn(pages: Page[]) {
  const page = pages.toSorted((a, b) => Math.abs(a.bytes.length - SIZE) - Math.abs(b.bytes.length - SIZE))[0]!;
  const links = 'version: 1\nfields: { title: { select: h1, pick: first }, items: { select: ol li, many: true } }';
  const { title, items } = library.check(page.bytes, library.parseContract(links)).fields!;
  const redesigned = page.bytes
    .toString()
    .replace(/ (class|id)="/g, ' $1="v2-')
    .replace(/(<\/?)h1/g, '$1h2');
  measure(page.name, page.bytes, { title, items: [...(items as string[]).slice(0, 5), '...'] }, redesigned);

  const records = Array.from({ length: 5000 }, (_, at) => ({
    name: `Lamp number ${at}`,
    price: at + 0.5,
    link: `/lamps/${at}`,
  }));
  const cards = records.map(
    ({ name, price, link }) =>
      `<div class="card"><h3><a href="${link}">${name}</a></h3><p>Made of brass and glass, and shipped within a week from our workshop.</p><span class="price">$${price}0</span></div>`,
  );
  const rows = records.map(
    ({ name, price, link }) =>
      `<tr><td><a href="${link}">${name}</a></td><td>Made of brass and glass, and shipped within a week from our workshop by the river.</td><td>$${price}0</td></tr>`,
  );
  const table = `<h1>Lamps</h1><table><tr><th>Name<th>Notes<th>Price${rows.join('\n')}</table>`;
  measure('5,000 cards, then a table', `<h1>Lamps</h1>${cards.join('\n')}`, { lamps: records }, table);
  learnAtSize();
}

/** Times `learn` on large inputs. The examples list every value, so `learn` cannot skip any work. */
function learnAtSize() {
  const lamps = Array.from({ length: 10_000 }, (_, at) => ({
    name: `Lamp number ${at}`,
    price: at + 0.5,
    since: new Date(Date.UTC(2000, 0, 1 + at)).toISOString().slice(0, 10),
    link: `/lamps/${at}`,
  }));
  const cards = lamps.map(
    ({ name, price, since, link }) =>
      `<div class="card"><h3><a href="${link}">${name}</a></h3><span class="price">$${price}0</span><time>${since}</time></div>`,
  );
  const some = lamps.slice(0, 4600);
  const body = JSON.stringify({ lamps: some.map((lamp, id) => ({ id, ...lamp, inStock: id % 2 === 0 })) });
  const inPage = `<h1>Lamps</h1><script id="data" type="application/json">${body}</script>`;
  const lessons = [
    ['10,000 records', 'page.html', `<h1>Lamps</h1>${cards.join('\n')}`, lamps],
    ['500 KB of JSON', 'page.json', body, some],
    ['500 KB of JSON in a page', 'page.html', inPage, some],
  ] as const;
  for (const [what, file, page, records] of lessons) {
    const cwd = scratch({ [file]: page, 'values.json': JSON.stringify({ lamps: records }) });
    const started = performance.now();
    node(cwd, COMMAND, 'learn', NAME, file, 'values.json');
    const time = performance.now() - started;
    report(`learn: ${what}`, ms(time), time <= 10_000);
  }
}

function measure(what: string, before: Buffer | string, values: object, after: string) {
  const cwd = scratch({ 'before.html': before, 'after.html': after, 'values.json': JSON.stringify(values) });
  for (const [command, ...rest] of [
    ['learn', 'values.json'],
    ['explain', 'after.html', '--pick', '1'],
  ]) {
    const started = performance.now();
    node(cwd, COMMAND, command!, NAME, 'before.html', ...rest);
    const time = performance.now() - started;
    report(`${command}: ${what}`, ms(time), time <= 5000);
  }
}
