import {
  type CancellationToken,
  type Connection,
  type Diagnostic,
  DiagnosticSeverity,
  DocumentDiagnosticReportKind,
} from 'vscode-languageserver';
import { messageOf } from '../../core/wording';
import { diagnostic, TOP } from '../lsp';
import { isContractDocument } from '../uris';
import type { Abilities } from './abilities';
import type { ContractIndex } from './contract-index';
import type { Editor } from './editor';
import type { Lanes } from './lanes';

/** Delivers diagnostics: on request to a client that pulls them, and unasked to one that does not. */
export class Diagnostics {
  /** The documents being analysed for a push, and whether each has changed again since. */
  private readonly isStale = new Map<string, boolean>();

  constructor(
    private readonly connection: Connection,
    private readonly editor: Editor,
    private readonly lanes: Lanes,
    private readonly index: ContractIndex,
    private readonly abilities: Abilities,
  ) {
    connection.languages.diagnostics.on(async ({ textDocument }, token) => ({
      kind: DocumentDiagnosticReportKind.Full,
      items: await this.compute(textDocument.uri, token),
    }));
    editor.documents.onDidClose(({ document: { uri } }) => {
      if (this.pushes) void connection.sendDiagnostics({ uri, diagnostics: [] });
    });
  }

  get pushes(): boolean {
    return !this.abilities.client?.diagnostic;
  }

  /** Edits that arrive during an analysis share the next one, so typing never builds up a queue. */
  async push(uri: string): Promise<void> {
    if (!this.pushes) return;
    const isRunning = this.isStale.has(uri);
    this.isStale.set(uri, true);
    if (isRunning) return;
    while (this.isStale.get(uri)) {
      this.isStale.set(uri, false);
      const diagnostics = await this.compute(uri);
      const version = this.editor.documents.get(uri)?.version;
      if (version !== undefined && !this.isStale.get(uri))
        void this.connection.sendDiagnostics({ uri, version, diagnostics });
    }
    this.isStale.delete(uri);
  }

  private async compute(uri: string, token?: CancellationToken): Promise<Diagnostic[]> {
    await this.index.ready;
    try {
      const items = await (isContractDocument(this.editor.documents.get(uri) ?? { uri })
        ? this.lanes.bulk.run('contractDiagnostics', { uri }, { token })
        : this.lanes.forPage(uri).run('pageDiagnostics', { uri }, { token }));
      return items.map((item) => this.abilities.diagnostic(item));
    } catch (error) {
      if (token?.isCancellationRequested) throw error;
      // No diagnostics would look like a pass.
      return [diagnostic(TOP, DiagnosticSeverity.Error, 'unchecked', `This file is unchecked. ${messageOf(error)}`)];
    }
  }
}
