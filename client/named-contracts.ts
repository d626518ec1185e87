import { languages, window, workspace } from 'vscode';
import { LANGUAGE } from '../server/protocol';
import { latest, Owner } from './listeners';
import type { Server } from './server';

/**
 * Switches a YAML file to the contract language if a contract refers to it. A base contract may have any name that ends
 * in `.yaml`.
 */
export class NamedContracts extends Owner {
  /** Each file is switched only once, so that the user can switch it back. */
  private readonly switched = new Set<string>();

  constructor(private readonly server: Server) {
    super();
    const refresh = latest(() => this.refresh());
    this.own(server.onChanged(refresh), window.onDidChangeVisibleTextEditors(refresh));
    this.own(workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && this.switched.delete(uri.toString())));
    void refresh();
  }

  private async refresh(): Promise<void> {
    for (const { document } of window.visibleTextEditors) {
      const uri = document.uri.toString();
      if (document.languageId !== 'yaml' || this.switched.has(uri)) continue;
      if (!(await this.server.request('htmlContract/isNamed', { uri }))) continue;
      this.switched.add(uri);
      await languages.setTextDocumentLanguage(document, LANGUAGE);
    }
  }
}
