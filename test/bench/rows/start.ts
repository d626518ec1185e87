import { COMMAND } from '../../support/command';
import { CONTRACT, medianPage, node, type Page, scratch } from '../inputs';
import { ms, report, times } from '../report';
import { interleaved } from '../timing';

export async function start(pages: Page[]) {
  const { name, bytes } = medianPage(pages);
  const cwd = scratch({ 'site.extract.yaml': CONTRACT, 'page.html': bytes });
  const compare = async (what: string) => {
    const check = () => node(cwd, COMMAND, 'check', 'site.extract.yaml', 'page.html');
    const [ours, bare] = (await interleaved([check, () => node(cwd, '-e', '0')], 31)) as [number, number];
    report(what, `${ms(ours)} against ${ms(bare)}, ${times(ours / bare)}`, ours <= 3 * bare);
  };
  await compare(`${name}, ${bytes.length} bytes`);
  const certificates = process.env.NODE_EXTRA_CA_CERTS;
  if (!certificates) return;
  // With it, every start of Node reads all root certificates, which flatters the ratio.
  delete process.env.NODE_EXTRA_CA_CERTS;
  await compare('the same without NODE_EXTRA_CA_CERTS');
  process.env.NODE_EXTRA_CA_CERTS = certificates;
}
