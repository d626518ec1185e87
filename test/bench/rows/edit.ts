// Times the language server from an edit to fresh diagnostics, compared with a parse by parse5.
import { connect } from '../../support/server';
import { CONTRACT, type Page, scratch } from '../inputs';
import { megabytes, ms, report, times } from '../report';
import { interleaved } from '../timing';

const PAGE = 'site/page.html';
/** The contract rejects a page with this text, so stale diagnostics from before an edit are detected. */
const MARKER = 'Out of order';

export async function edit(pages: Page[]) {
  const { name, bytes, text } = pages.find((page) => page.name.endsWith('wikipedia-2.html')) ?? pages.at(-1)!;
  // A dynamic import lets Node load parse5 natively. Loading it through tsx would slow it down.
  const { parse } = await import('parse5');
  const server = await connect(scratch({ 'site.extract.yaml': `${CONTRACT}  - text: ${MARKER}\n`, [PAGE]: bytes }));
  await server.open(PAGE, text);
  for (const [what, before, after] of [
    ['an edit that keeps the page passing', '</body>', 'Typed</body>'],
    ['an edit that fails the page, or mends it', '</body>', `${MARKER}</body>`],
  ] as const) {
    let isTyped = false;
    const type = async () => {
      isTyped = !isTyped;
      await server.edit(PAGE, isTyped ? before : after, isTyped ? after : before);
      const { version } = server.document(PAGE);
      const { diagnostics } = await server.next('textDocument/publishDiagnostics', (sent) => sent.version === version);
      const isFailing = diagnostics.some(({ severity }) => severity === 1);
      if (isFailing !== (isTyped && after.includes(MARKER))) throw new Error(`Wrong diagnostics for ${name}.`);
    };
    const [ours, theirs] = await interleaved([type, () => parse(text, { sourceCodeLocationInfo: true })], 40, {
      warmUps: 10,
    });
    report(what, `${ms(ours!)} against ${ms(theirs!)}, ${times(ours! / theirs!)}`, ours! <= theirs!);
  }
  report(name, megabytes(bytes.length));
  server.stop();
}
