// Compares the speed of converting pages to text with other libraries.
import { library, type Page, peers } from '../inputs';
import { megabytes, ms, report, times } from '../report';
import { interleaved } from '../timing';

/** The required speed-up over the fastest other library, for string input and for byte input. */
const TARGETS = [2.5, 2];
const BATCHES = 4;

export async function extract(pages: Page[]) {
  const { TO_TEXT } = await peers();
  const ours = (input: string | Buffer) => library.extract(input).text ?? '';
  const contenders: [string, (page: Page) => string][] = [
    ['extract, from a string', ({ text }) => ours(text)],
    ['extract, from bytes (decoding included)', ({ bytes }) => ours(bytes)],
    ...Object.entries(TO_TEXT).map(([name, toText]): [string, (page: Page) => string] => [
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
    report(
      name,
      `${figure} (${written[index]} characters)`,
      index < 2 ? fastestPeer / time >= TARGETS[index]! : undefined,
    );
  });
}
