import { EventEmitter, type TestItem, type TestItemCollection, tests, Uri, workspace } from 'vscode';
import type { ContractTests, FixtureTest } from '../../server/protocol';
import { escapeMarkup } from '../feedback';
import { coalesce, DisposableOwner } from '../listeners';
import type { Server } from '../server';

/** The suffix of a test item's id if the fixture's page has been deleted. */
const MISSING_PAGE_SUFFIX = ' lost';

/** The Testing view's items: contracts, each with its fixtures. */
export class TestTree extends DisposableOwner {
  readonly controller = tests.createTestController('htmlContract', 'html-contract');
  readonly refresh = coalesce(async () => this.show(await this.server.request('htmlContract/tests', {})));
  private readonly stamps = new WeakMap<TestItem, string>();
  private readonly pagesMissingEmitter = new EventEmitter<TestItem[]>();
  /** Fires with the fixtures whose pages have just been found missing. */
  readonly onPagesMissing = this.pagesMissingEmitter.event;
  /** The contracts in the server's latest response. */
  contracts: ContractTests[] = [];

  constructor(private readonly server: Server) {
    super();
    this.controller.refreshHandler = this.refresh;
    this.register(
      this.controller,
      this.pagesMissingEmitter,
      server.onChanged(({ files }) => files.length > 0 && this.refresh()),
      workspace.onDidChangeTextDocument(
        ({ document, contentChanges }) => contentChanges[0] && this.invalidateResults(document.uri.toString()),
      ),
    );
    void this.refresh();
  }

  private show(contracts: ContractTests[]): void {
    const { items } = this.controller;
    const known = new Set(this.missingPageItems());
    this.contracts = contracts;
    items.replace(
      contracts
        .filter(({ isReplayed }) => !isReplayed)
        .map((contract) => {
          const item = this.itemFor(items, contract.uri, contract);
          const folder = workspace.asRelativePath(item.uri!).replace(/[^/]*$/, '');
          item.description = escapeMarkup(folder);
          item.error = contract.problem;
          item.children.replace(contract.fixtures.map((fixture) => this.fixtureItem(item, fixture)));
          return item;
        }),
    );
    const lost = this.missingPageItems().filter((item) => !known.has(item));
    if (lost[0]) this.pagesMissingEmitter.fire(lost);
  }

  private missingPageItems(): TestItem[] {
    const fixtures = testItemsOf(this.controller.items).flatMap(({ children }) => testItemsOf(children));
    return fixtures.filter(({ id }) => id.endsWith(MISSING_PAGE_SUFFIX));
  }

  private fixtureItem({ children }: TestItem, fixture: FixtureTest): TestItem {
    // A missing page gets a different id, so that it does not keep its last result.
    const item = this.itemFor(children, fixture.leftBehind ? fixture.uri + MISSING_PAGE_SUFFIX : fixture.uri, fixture);
    item.description = fixture.leftBehind && 'the page is gone';
    if (this.stamps.has(item) && this.stamps.get(item) !== fixture.stamp) this.controller.invalidateTestResults(item);
    this.stamps.set(item, fixture.stamp);
    return item;
  }

  /** Reuses an existing item, so that the item keeps its last result. */
  private itemFor(siblings: TestItemCollection, id: string, { uri, name }: { uri: string; name: string }): TestItem {
    return siblings.get(id) ?? this.controller.createTestItem(id, escapeMarkup(name), Uri.parse(uri));
  }

  /** Marks the results of an edited file as outdated. */
  invalidateResults(uri: string): void {
    const contracts = testItemsOf(this.controller.items);
    const all = [...contracts, ...contracts.flatMap(({ children }) => testItemsOf(children))];
    const edited = all.filter((item) => item.uri!.toString() === uri);
    if (edited[0]) this.controller.invalidateTestResults(edited);
  }
}

export function testItemsOf(collection: TestItemCollection): TestItem[] {
  return [...collection].map(([, item]) => item);
}
