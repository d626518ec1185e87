// Measures how small `shrink` makes a failing page, and how long the whole process takes.
import { COMMAND } from '../../support/command';
import { library, node, type Page, scratch } from '../inputs';
import { ms, report } from '../report';

const NAME = 'site.extract.yaml';
const LINKS =
  'fields: { links: { each: "li:has(> a[class])", fields: { to: { select: "a[class]", attr: href, pick: first } } } }';
const LOG =
  'fields: { log: { sections: h2, fields: { version: { select: h2, type: version }, notes: { select: li, many: true } } } }';

export function shrink(pages: Page[]) {
  const { name, bytes } = pages.at(-1)!;
  const good = bytes.toString();
  measure(`${name}, a missing heading`, 'require: [{ heading: What is new today }]', good);
  const renamed = good.replace(/(<a [^>]*?)class=/g, '$1data-kind=');
  measure(`${name}, other attributes`, LINKS, renamed);
  measure(`${name}, other attributes, with a passing fixture`, LINKS, renamed, good);
  for (const count of [200, 1000])
    measure(`${count} sections whose h2 became h3`, LOG, changelog(count, 'h3'), changelog(count - 1, 'h2'));
}

function changelog(count: number, tag: string) {
  const section = (at: number) =>
    `<${tag}>1.${at}.0</${tag}>\n<p>Released in spring</p><ul><li>Fixed crash ${at} in the parser<li>Added option ${at}</ul>\n`;
  return `<h1>Changelog</h1>${Array.from({ length: count }, (_, at) => section(count - at)).join('')}`;
}

function measure(what: string, rules: string, bad: string, fixture?: string) {
  const source = `version: 1\n${rules}\n`;
  const cwd = scratch({ [NAME]: source, 'bad.html': bad, ...(fixture && { 'site/good.html': fixture }) });
  const started = performance.now();
  const { stdout } = node(cwd, COMMAND, 'shrink', NAME, 'bad.html');
  const time = performance.now() - started;
  const [before, after] = [bad, stdout].map(
    (page) => library.check(page, library.parseContract(source)).findings[0]?.code,
  );
  report(
    what,
    `${Buffer.byteLength(stdout)} bytes in ${ms(time)}`,
    before === after && before !== undefined && stdout.length < 2000 && time <= 10_000,
  );
}
