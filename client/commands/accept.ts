// The command "Accept New Output", as run from the Testing view, a quick fix or the command palette.
import { window } from 'vscode';
import type { PageAndContract } from '../../server/protocol';
import { ensureSaved, fileNameOf } from '../editors';
import { escapeMarkup } from '../feedback';
import type { CommandContext, Target } from './targets';

const MAX_LISTED = 10;

/** Accepts the output of as many fixtures as possible, and then reports the fixtures that failed. */
export async function acceptOutput(context: CommandContext, ...args: unknown[]): Promise<void> {
  const { server, runs, targets } = context;
  const hasTarget = args[0] !== undefined;
  const fixtures = hasTarget
    ? (runs.fixturesOf(args) ?? [(await targets.pageAndContract(args[0] as Target, args[1])) ?? []].flat())
    : await targets.activeFixtures();
  if (!fixtures[0] || !(await ensureSaved(...fixtures.flatMap(({ uri, contract }) => [uri, contract])))) return;
  const wanted = hasTarget ? fixtures : await confirmFixtures(context, fixtures);
  const errorMessages = new Set<string>();
  const failing: string[] = [];
  for (const fixture of wanted) {
    try {
      const { passes } = await server.request('htmlContract/acceptFixture', fixture);
      if (!passes) failing.push(fileNameOf(fixture.uri));
    } catch (error) {
      errorMessages.add((error as Error).message);
    }
  }
  if (errorMessages.size > 0)
    void window.showWarningMessage(escapeMarkup(`Not all could be accepted. ${[...errorMessages].join(' ')}`));
  await runs.runFixtures(wanted);
  if (failing[0])
    void window.showInformationMessage(escapeMarkup(`A failure is now expected of ${failing.join(', ')}.`));
}

/** Lists the differences and asks for confirmation, because the command palette does not show what would change. */
async function confirmFixtures(
  { server }: CommandContext,
  fixtures: readonly PageAndContract[],
): Promise<PageAndContract[]> {
  const results = await Promise.all(fixtures.map((fixture) => server.request('htmlContract/runFixture', fixture)));
  const differing = fixtures.flatMap((fixture, at) =>
    results[at]!.state === 'passed' ? [] : { fixture, ...results[at]! },
  );
  const contract = fileNameOf(fixtures[0]!.contract);
  if (!differing[0]) {
    void window.showInformationMessage(
      escapeMarkup(`There is nothing to accept: the output under ${contract} is as expected.`),
    );
    return [];
  }
  const lines = differing.map(
    ({ fixture, state, message }) =>
      `${fileNameOf(fixture.uri)}: ${state === 'unrecorded' ? 'It has no expectation yet.' : message}`,
  );
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  const detail = escapeMarkup([...lines.slice(0, MAX_LISTED), ...more].join('\n'));
  const answer = await window.showWarningMessage(
    escapeMarkup(`Accept the new output under ${contract}?`),
    { modal: true, detail },
    'Accept',
  );
  return answer ? differing.map(({ fixture }) => fixture) : [];
}
