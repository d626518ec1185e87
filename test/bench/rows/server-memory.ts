// Checks that the language server's memory stays flat while files are edited, opened and closed.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { connect, PULL_CAPABILITIES } from '../../support/server';
import { CONTRACT, medianPage, type Page, scratch } from '../inputs';
import { megabytes, report, times } from '../report';

const ROUNDS = 4;
const [EDITS, FILES] = [2000 / ROUNDS, 200 / ROUNDS];
const EDITED = 'site/edited.html';

export async function serverMemory(pages: Page[]) {
  const { text } = medianPage(pages);
  const others = Array.from({ length: (ROUNDS + 1) * FILES }, (_, index) => [
    `site/${index}.html`,
    pages[index % pages.length]!.text,
  ]);
  const root = scratch({ 'site.extract.yaml': CONTRACT, [EDITED]: text, ...Object.fromEntries(others) });
  const log = (process.env.HEAP_LOG = join(root, 'heaps.log'));
  const server = await connect(root, { capabilities: PULL_CAPABILITIES }, [
    '--expose-gc',
    '--require',
    join(__dirname, '../heap-probe.cjs'),
  ]);
  const show = (name: string) =>
    Promise.all([server.diagnostics(name), server.request('htmlContract/preview', { uri: server.uri(name) })]);
  await server.open(EDITED, `[0]${text}`);
  const live: number[] = [];
  // Round 0 is a warm-up, which starts the threads and compiles the code.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, content] of others.slice(round * FILES, (round + 1) * FILES) as [string, string][]) {
      await server.open(name, content);
      await show(name);
      await server.close(name);
    }
    for (let edit = round * EDITS; edit < (round + 1) * EDITS; edit++) {
      await server.edit(EDITED, `[${edit}]`, `[${edit + 1}]`);
      await show(EDITED);
    }
    writeFileSync(log, '');
    server.child.kill('SIGUSR2');
    await setTimeout(1500);
    live.push(
      readFileSync(log, 'utf8')
        .split('\n')
        .reduce((sum, line) => sum + Number(line), 0),
    );
  }
  server.stop();
  const growth = live.at(-1)! / live[0]!;
  report(
    `live, every ${EDITS} edits and ${FILES} files`,
    `${live.map(megabytes).join(', ')}: ${times(growth)}`,
    growth <= 1.1,
  );
}
