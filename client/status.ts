import { languages, LanguageStatusSeverity, Uri, window, workspace } from 'vscode';
import { needsAttention, type Verdict } from '../server/protocol';
import { DRAWN_PAGE_SELECTOR, isPage } from './editors';
import { escapeMarkup } from './feedback';
import { coalesce, DisposableOwner } from './listeners';
import type { Server } from './server';

/** The active page's contract and verdict, as a language status item. */
export class VerdictStatus extends DisposableOwner {
  private readonly item = languages.createLanguageStatusItem('htmlContract.verdict', DRAWN_PAGE_SELECTOR);

  constructor(private readonly server: Server) {
    super();
    this.item.name = 'html-contract';
    const refresh = coalesce(() => this.refresh());
    this.register(
      this.item,
      server.onChanged(refresh),
      window.onDidChangeActiveTextEditor(refresh),
      workspace.onDidChangeTextDocument(({ document }) => document === window.activeTextEditor?.document && refresh()),
    );
    void refresh();
  }

  private async refresh(): Promise<void> {
    const document = window.activeTextEditor?.document;
    if (!document || !isPage(document)) return;
    const all = await this.server.request('htmlContract/verdicts', { uri: document.uri.toString() });
    // Sort failures first, so that "Open Contract" opens a contract that fails.
    const verdicts = all.toSorted((a, b) => Number(needsAttention(b)) - Number(needsAttention(a)));
    const contract = verdicts[0]?.contract;
    this.item.text = escapeMarkup(verdicts.map(describeVerdict).join(', ')) || 'No contract';
    this.item.detail = 'html-contract';
    this.item.severity = verdicts.some(needsAttention)
      ? LanguageStatusSeverity.Error
      : LanguageStatusSeverity.Information;
    this.item.command = contract
      ? { title: 'Open Contract', command: 'vscode.open', arguments: [Uri.parse(contract.uri)] }
      : { title: 'Create Contract', command: 'htmlContract.createContract' };
  }
}

function describeVerdict({ contract, status, expectation }: Verdict): string {
  const note = { none: '', met: ' (as expected)', differs: ' (differs from its expectation)' }[expectation];
  return `${contract?.name ?? 'No contract'}: ${status}${note}`;
}
