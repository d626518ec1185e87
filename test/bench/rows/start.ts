// Compares the time of a whole `check` process, including start-up, with an equivalent cheerio script.
import { join } from 'node:path';
import { COMMAND } from '../../support/command';
import { node, peers, scratch } from '../inputs';
import { ms, report, times } from '../report';
import { interleaved } from '../timing';

const SAMPLES = join(__dirname, '../../../fixtures');
const CHEERIO_SCRIPT = join(__dirname, '../peers/releases.cjs');
const PAGE = 'releases/good.html';

export async function start() {
  await peers();
  await compare('the sample "releases"', { hasTarget: true });
  await compare('the same without the code cache', { env: { NODE_DISABLE_COMPILE_CACHE: '1' } });
}

async function compare(what: string, { env = {}, hasTarget = false }) {
  const outer = process.env;
  // With NODE_EXTRA_CA_CERTS, every start of Node reads all root certificates, which hides the difference.
  process.env = { ...outer, NODE_EXTRA_CA_CERTS: undefined, XDG_CACHE_HOME: scratch(), ...env };
  const contenders = [
    () => node(SAMPLES, COMMAND, 'check', 'releases.extract.yaml', PAGE),
    () => node(SAMPLES, CHEERIO_SCRIPT, PAGE),
  ];
  const [ours, theirs] = (await interleaved(contenders, 31)) as [number, number];
  process.env = outer;
  report(what, `${ms(ours)} against ${ms(theirs)}, ${times(theirs / ours)}`, hasTarget ? ours <= theirs : undefined);
}
