import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { library, type Page } from '../inputs';
import { megabytes, ms, report, times } from '../report';
import { interleaved } from '../timing';

const PEERS_FOLDER = join(__dirname, '../peers');
const BATCHES = 4;

export async function extract(pages: Page[]) {
  if (!existsSync(join(PEERS_FOLDER, 'node_modules'))) execSync('npm install --no-package-lock', { cwd: PEERS_FOLDER });
  const { PEERS } = await import('../peers/to-text.mjs');
  const ours = (input: string | Buffer) => library.extract(input).text ?? '';
  const contenders: [string, (page: Page) => string][] = [
    ['extract, from a string', ({ text }) => ours(text)],
    ['extract, from bytes (decoding included)', ({ bytes }) => ours(bytes)],
    ...Object.entries(PEERS).map(([name, toText]): [string, (page: Page) => string] => [
      name,
      ({ text }) => toText(text),
    ]),
  ];
  const written = contenders.map(([, toText]) => pages.reduce((sum, page) => sum + toText(page).length, 0));
  const batches = Array.from({ length: BATCHES }, (_, batch) =>
    pages.filter((_page, index) => index % BATCHES === batch),
  );
  const turns = contenders.map(
    ([, toText]) =>
      (step: number) =>
        batches[step]!.forEach(toText),
  );
  const medians = await interleaved(turns, 9, { steps: BATCHES });
  const size = pages.reduce((sum, { bytes }) => sum + bytes.length, 0);
  const fastestPeer = Math.min(...medians.slice(2));
  report(`${pages.length} pages`, megabytes(size));
  contenders.forEach(([name], index) => {
    const time = medians[index]!;
    const figure = `${ms(time)}, ${megabytes((1000 * size) / time)}/s, ${times(fastestPeer / time)}`;
    report(name, `${figure} (${written[index]} characters)`, index < 2 ? fastestPeer / time >= 1.5 : undefined);
  });
}
