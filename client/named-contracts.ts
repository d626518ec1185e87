import { languages, window, workspace } from 'vscode';
import { LANGUAGE_ID } from '../server/protocol';
import { coalesce, DisposableOwner } from './listeners';
import type { Server } from './server';

/**
 * Switches a YAML file to the contract language if a contract refers to it. A base contract may have any name that ends
 * in `.yaml`.
 */
export class ContractLanguageSwitcher extends DisposableOwner {
  /** Each file is switched only once, so that the user can switch it back. */
  private readonly switched = new Set<string>();

  constructor(private readonly server: Server) {
    super();
    const refresh = coalesce(() => this.refresh());
    this.register(server.onChanged(refresh), window.onDidChangeVisibleTextEditors(refresh));
    this.register(
      workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && this.switched.delete(uri.toString())),
    );
    void refresh();
  }

  private async refresh(): Promise<void> {
    for (const { document } of window.visibleTextEditors) {
      const uri = document.uri.toString();
      if (document.languageId !== 'yaml' || this.switched.has(uri)) continue;
      if (!(await this.server.request('htmlContract/isNamed', { uri }))) continue;
      this.switched.add(uri);
      await languages.setTextDocumentLanguage(document, LANGUAGE_ID);
    }
  }
}
