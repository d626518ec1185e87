import {
  type CancellationToken,
  commands,
  Location,
  Position,
  type TestItem,
  TestMessage,
  type TestRun,
  TestRunProfileKind,
  TestRunRequest,
  workspace,
} from 'vscode';
import type { PageAndContract, TestResult } from '../../server/protocol';
import { isContract, mayBePage, saveAndWait } from '../editors';
import { coalesce, DisposableOwner } from '../listeners';
import type { Server } from '../server';
import { testItemsOf, type TestTree } from './tree';

const CONTEXT_LINES = 2;

/** Runs fixtures from the Testing view, with the same code as `html-contract test`. */
export class TestRuns extends DisposableOwner {
  constructor(
    private readonly server: Server,
    private readonly tree: TestTree,
  ) {
    super();
    const handler = (request: TestRunRequest, token: CancellationToken): Promise<void> | void =>
      request.continuous ? this.watch(request, token) : this.saveAndRun(request, token);
    this.register(tree.controller.createRunProfile('Fixtures', TestRunProfileKind.Run, handler, true, undefined, true));
    // Run a fixture as soon as its page is deleted. Otherwise the contract would stay green from its remaining
    // fixtures.
    this.register(tree.onPagesMissing((items) => this.run(new TestRunRequest(items))));
  }

  async runContract(uri: string): Promise<void> {
    await this.tree.refresh();
    const item = this.tree.controller.items.get(uri);
    if (this.tree.contracts.some((contract) => contract.uri === uri && contract.isReplayed))
      throw new Error('This contract has no fixtures of its own. Run those of the contract that uses it.');
    if (!item) throw new Error('The Testing view lists only the contracts in the open folders.');
    await commands.executeCommand('workbench.view.testing.focus');
    await this.saveAndRun(new TestRunRequest([item]));
  }

  /**
   * Returns the fixtures that a context menu of the Testing view or of a failure refers to, or undefined for other
   * arguments.
   */
  fixturesOf(args: readonly unknown[]): PageAndContract[] | undefined {
    const items = args
      .map((each) => (each as { test?: TestItem } | undefined)?.test ?? (each as TestItem | undefined))
      .filter((item): item is TestItem => item?.children !== undefined);
    return items[0] && [...new Set(leavesOf(items))].flatMap((item) => fixtureOf(item) ?? []);
  }

  async runFixtures(fixtures: readonly PageAndContract[]): Promise<void> {
    await this.tree.refresh();
    const items = fixtures.flatMap(
      ({ uri, contract }) => this.tree.controller.items.get(contract)?.children.get(uri) ?? [],
    );
    if (items.length > 0) await this.run(new TestRunRequest(items));
  }

  private watch({ include, exclude, profile }: TestRunRequest, token: CancellationToken): void {
    const run = coalesce(async () => {
      if (!token.isCancellationRequested) await this.run(new TestRunRequest(include, exclude, profile, true));
    });
    const listener = this.server.onChanged(({ files }) => files.length > 0 && run());
    token.onCancellationRequested(() => listener.dispose());
    void run();
  }

  /** Saves pages and contracts before the run. VS Code saves them too, but starts the run without waiting for that. */
  private async saveAndRun(request: TestRunRequest, token?: CancellationToken): Promise<void> {
    const unsaved = workspace.textDocuments.filter(
      (document) => document.isDirty && document.uri.scheme === 'file' && (isContract(document) || mayBePage(document)),
    );
    if (workspace.getConfiguration('testing').get('saveBeforeTest'))
      await Promise.all(unsaved.map((document) => saveAndWait(document, token)));
    if (!token?.isCancellationRequested) await this.run(request);
  }

  private async run(request: TestRunRequest): Promise<void> {
    const { controller } = this.tree;
    // Refresh first. If the tree noticed a change only after the run, it would mark the new results as outdated.
    await this.tree.refresh();
    const run = controller.createTestRun(request);
    const excluded = new Set(leavesOf(request.exclude ?? []));
    const items = leavesOf(request.include ?? testItemsOf(controller.items)).filter((item) => !excluded.has(item));
    for (const item of items) run.enqueued(item);
    for (const item of items) {
      if (run.token.isCancellationRequested) run.skipped(item);
      else await this.runOne(run, item);
    }
    run.end();
    // The tests read the saved files, so mark the results of unsaved documents as outdated.
    for (const { uri, isDirty } of workspace.textDocuments) if (isDirty) this.tree.invalidateResults(uri.toString());
  }

  private async runOne(run: TestRun, item: TestItem): Promise<void> {
    const started = Date.now();
    run.started(item);
    const fixture = fixtureOf(item);
    const result: TestResult = fixture
      ? await this.server
          .request('htmlContract/runFixture', fixture, run.token)
          .catch(({ message }: Error) => ({ state: 'broken', message }))
      : { state: 'broken', message: (item.error as string | undefined) ?? 'The contract has no fixtures.' };
    const { state, message: text, expected, actual } = result;
    if (run.token.isCancellationRequested) return run.skipped(item);
    run.appendOutput(`${state}: ${item.label.replace(/\p{Cc}/gu, ' ')}\r\n`, undefined, item);
    if (state === 'passed') return run.passed(item, Date.now() - started);
    const message =
      state === 'failed' ? TestMessage.diff(text, ...trimCommonLines(expected!, actual!)) : new TestMessage(text);
    message.location = new Location(item.uri!, new Position(0, 0));
    if (state === 'broken') return run.errored(item, message);
    message.contextValue = 'htmlContract.canAccept';
    run.failed(item, message, Date.now() - started);
  }
}

function fixtureOf({ uri, parent }: TestItem): PageAndContract | undefined {
  return parent && { uri: uri!.toString(), contract: parent.id };
}

/**
 * Removes most of the lines that both outputs share at the start and at the end, because a diff opens at its first
 * line.
 */
function trimCommonLines(expected: string, actual: string): [string, string] {
  const [before, after] = [expected.split('\n'), actual.split('\n')];
  const sharedStart = (a: string[], b: string[]): number => {
    const first = a.findIndex((line, at) => line !== b[at]);
    return Math.max(0, (first < 0 ? a.length : first) - CONTEXT_LINES);
  };
  const head = sharedStart(before, after);
  const tail = sharedStart(before.slice(head).toReversed(), after.slice(head).toReversed());
  const gap = (count: number): string[] => (count > 0 ? [`… ${count} more alike`] : []);
  const cut = (lines: string[]): string =>
    [...gap(head), ...lines.slice(head, lines.length - tail), ...gap(tail)].join('\n');
  return [cut(before), cut(after)];
}

/**
 * Returns the fixture items. A contract without fixtures is returned itself, so that it fails as it does in
 * `html-contract test`.
 */
function leavesOf(items: readonly TestItem[]): TestItem[] {
  return items.flatMap((item) => (item.children.size > 0 ? testItemsOf(item.children) : item));
}
