// npx tsx test/measure/more-pages.ts FOLDER...
// Lists the pages that would raise `missing-next` if the `next` selector matched nothing, and the pages that have a
// rel="next" link but would not raise it.
import { analyse } from '../../core/analyse';
import { parseContract } from '../../core/contract/contract';
import { selectAll } from '../../core/select/select';
import { nextPageLinksOf } from '../../core/verdict/more-pages';
import { pagesIn } from '../bench/inputs';

const contract = parseContract('version: 1\ninput: { onDecodeError: replace }');
const now = new Date().toISOString();
const counts = { pages: 0, fires: 0, silent: 0 };
for (const { name, bytes } of process.argv.slice(2).flatMap(pagesIn)) {
  const document = analyse(bytes, contract, { now }).page?.document;
  const first = (selector: string) => document && selectAll(document, selector, '')[0];
  const own = first('link[rel=canonical]')?.attribute('href') ?? first('meta[property="og:url"]')?.attribute('content');
  if (!own?.startsWith('http') || !URL.canParse(own)) continue;
  const page = analyse(bytes, contract, { now, url: own }).page!;
  const [link, marked] = [nextPageLinksOf(page, 1)[0], first('[rel~=next][href]')];
  counts.pages++;
  if (link) console.log(`fires ${++counts.fires} ${name}\n  ${own}\n  ${link.attribute('href')} ${page.lineOf(link)}`);
  else if (marked) console.log(`silent ${++counts.silent} ${name}\n  ${own}\n  ${marked.attribute('href')}`);
}
console.log(counts);
