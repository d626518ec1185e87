import { type TestItem, type TestItemCollection, tests, Uri, workspace } from 'vscode';
import type { ContractTests } from '../../server/protocol';
import { Owner } from '../disposables';
import { inert } from '../editors';
import { latest } from '../latest';
import type { Server } from '../server';

/** The Testing view's items: contracts, each with its fixtures. An item's id is its file's URI. */
export class TestTree extends Owner {
  readonly controller = tests.createTestController('htmlContract', 'html-contract');
  readonly refresh = latest(async () => this.show(await this.server.ask('htmlContract/tests', {})));

  constructor(private readonly server: Server) {
    super();
    this.controller.refreshHandler = this.refresh;
    this.own(
      this.controller,
      server.onChanged(({ files }) => files.length > 0 && this.refresh()),
    );
    void this.refresh();
  }

  private show(contracts: ContractTests[]): void {
    const { items } = this.controller;
    items.replace(
      contracts.map((contract) => {
        const item = this.itemFor(items, contract);
        const folder = workspace.asRelativePath(item.uri!).replace(/[^/]*$/, '');
        item.description = inert(folder);
        item.error = contract.problem;
        item.children.replace(contract.fixtures.map((fixture) => this.itemFor(item.children, fixture)));
        return item;
      }),
    );
  }

  /** An item that stays keeps its identity, and so its last result. */
  private itemFor(siblings: TestItemCollection, { uri, name }: { uri: string; name: string }): TestItem {
    return siblings.get(uri) ?? this.controller.createTestItem(uri, inert(name), Uri.parse(uri));
  }
}

export function itemsOf(collection: TestItemCollection): TestItem[] {
  return [...collection].map(([, item]) => item);
}
