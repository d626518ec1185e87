import { join } from 'node:path';
import { COMMAND } from '../../support/command';
import { CONTRACT, medianPage, node, type Page, scratch } from '../inputs';
import { ms, report, times } from '../report';
import { interleaved } from '../timing';

const SAMPLES = join(__dirname, '../../../fixtures');

export async function start(pages: Page[]) {
  const { name, bytes } = medianPage(pages);
  const cwd = scratch({ 'site.extract.yaml': CONTRACT, 'page.html': bytes });
  const sample = () => node(SAMPLES, COMMAND, 'check', 'releases.extract.yaml', 'releases/good.html');
  await compare('the sample "releases"', sample, { hasTarget: true });
  await compare('the same without the code cache', sample, { env: { NODE_DISABLE_COMPILE_CACHE: '1' } });
  await compare(`${name}, ${bytes.length} bytes`, () => node(cwd, COMMAND, 'check', 'site.extract.yaml', 'page.html'));
  const { NODE_EXTRA_CA_CERTS } = process.env;
  if (NODE_EXTRA_CA_CERTS)
    await compare('the sample with NODE_EXTRA_CA_CERTS', sample, { env: { NODE_EXTRA_CA_CERTS } });
}

async function compare(what: string, check: () => unknown, { env = {}, hasTarget = false } = {}) {
  const outer = process.env;
  // With NODE_EXTRA_CA_CERTS, every start of Node reads all root certificates, which flatters the ratio.
  process.env = { ...outer, NODE_EXTRA_CA_CERTS: undefined, XDG_CACHE_HOME: scratch(), ...env };
  const [ours, bare] = (await interleaved([check, () => node('.', '-e', '0')], 31)) as [number, number];
  process.env = outer;
  report(what, `${ms(ours)} against ${ms(bare)}, ${times(ours / bare)}`, hasTarget ? ours <= 3 * bare : undefined);
}
