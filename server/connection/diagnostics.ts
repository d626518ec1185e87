import {
  type CancellationToken,
  type Connection,
  type Diagnostic,
  DiagnosticSeverity,
  DocumentDiagnosticReportKind,
} from 'vscode-languageserver';
import { messageOf } from '../../core/wording';
import { diagnostic, FILE_START } from '../lsp';
import { isContractDocument } from '../uris';
import type { CapabilityAdapter } from './capabilities';
import type { ContractIndex } from './contract-index';
import type { Editor } from './editor';
import type { Lanes } from './lanes';

/**
 * Delivers diagnostics. A client that supports pulling gets them on request, and they are pushed to any other client.
 */
export class Diagnostics {
  /** Maps each document that is being analysed for a push to whether it has changed again in the meantime. */
  private readonly isStale = new Map<string, boolean>();

  constructor(
    private readonly connection: Connection,
    private readonly editor: Editor,
    private readonly lanes: Lanes,
    private readonly index: ContractIndex,
    private readonly adapter: CapabilityAdapter,
  ) {
    connection.languages.diagnostics.on(async ({ textDocument }, token) => ({
      kind: DocumentDiagnosticReportKind.Full,
      items: await this.compute(textDocument.uri, token),
    }));
    editor.documents.onDidClose(({ document: { uri } }) => {
      if (this.usesPush) void connection.sendDiagnostics({ uri, diagnostics: [] });
    });
  }

  get usesPush(): boolean {
    return !this.adapter.client?.diagnostic;
  }

  /**
   * Pushes a document's diagnostics. Edits during an analysis lead to just one more, so typing never builds up a queue.
   */
  async push(uri: string): Promise<void> {
    if (!this.usesPush) return;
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
      return items.map((item) => this.adapter.diagnostic(item));
    } catch (error) {
      if (token?.isCancellationRequested) throw error;
      // Report the error as a diagnostic, because an empty list would look like a pass.
      return [
        diagnostic(FILE_START, DiagnosticSeverity.Error, 'unchecked', `This file is unchecked. ${messageOf(error)}`),
      ];
    }
  }
}
