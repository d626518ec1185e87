import { commands, env, type TextEditor, Uri, ViewColumn, type WebviewPanel, window, workspace } from 'vscode';
import type { PageParams, Preview } from '../../server/protocol';
import { pickProposal } from '../commands/proposals';
import { Owner } from '../disposables';
import { isPage, nameOf, reveal } from '../editors';
import { latest } from '../latest';
import type { Server } from '../server';
import { showingErrors } from '../show-errors';
import type { FromPreview, PreviewState, ToPreview } from '../webview/messages';
import { loadShell } from './shell';

const VIEW_TYPE = 'htmlContract.preview';

/** The side preview. There is one, and it follows the active page. */
export class PreviewPanel extends Owner {
  private panel: WebviewPanel | undefined;
  private state: PreviewState = { uri: '', showSkipped: false };
  private shown: Preview | null = null;
  private readonly refresh = latest(() => this.render());
  /** While the preview itself moves the cursor, which it must not follow. */
  private isRevealing = false;

  constructor(
    private readonly server: Server,
    private readonly extension: Uri,
  ) {
    super();
    const isShown = (uri: Uri): boolean => uri.toString() === this.state.uri;
    this.own(
      { dispose: () => this.panel?.dispose() },
      window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: async (panel, state?: PreviewState) => this.adopt(panel, state),
      }),
      server.onChanged(this.refresh),
      window.onDidChangeActiveTextEditor(
        (editor) => editor && isPage(editor.document) && this.follow(editor.document.uri),
      ),
      workspace.onDidOpenTextDocument(({ uri }) => isShown(uri) && this.refresh()),
      workspace.onDidCloseTextDocument(({ uri }) => isShown(uri) && this.refresh()),
      workspace.onDidChangeTextDocument(({ document }) => isShown(document.uri) && this.refresh()),
      window.onDidChangeTextEditorSelection(
        ({ textEditor }) => isShown(textEditor.document.uri) && this.showCursor(textEditor),
      ),
    );
  }

  /** The page and contract in the preview, if it is open. */
  get page(): PageParams | undefined {
    return this.panel && { uri: this.state.uri, contract: this.shown?.verdict.contract?.uri };
  }

  open(page: Uri): void {
    if (this.panel) this.panel.reveal(undefined, true);
    else {
      const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
      this.adopt(window.createWebviewPanel(VIEW_TYPE, 'Extraction', place, { enableFindWidget: true }));
    }
    this.follow(page);
  }

  private adopt(panel: WebviewPanel, restored?: PreviewState): void {
    this.panel?.dispose();
    this.panel = panel;
    this.state = { ...this.state, ...restored, uri: '' };
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.server.setPreviewed({});
    });
    panel.webview.onDidReceiveMessage(showingErrors((message: FromPreview) => this.receive(message)));
    loadShell(panel.webview, this.extension, 'preview');
    if (restored) this.follow(Uri.parse(restored.uri), restored.contract);
  }

  private follow(page: Uri, contract?: string): void {
    if (!this.panel || page.toString() === this.state.uri) return;
    this.state = { ...this.state, uri: page.toString(), contract };
    this.panel.title = `Extraction: ${nameOf(this.state.uri)}`;
    // The server answers with a change, which refreshes the preview.
    this.server.setPreviewed(this.state);
  }

  private async render(): Promise<void> {
    const { state } = this;
    if (!this.panel?.visible || !state.uri) return;
    let problem: string | undefined;
    const preview = await this.server.ask('htmlContract/preview', state).catch((error: Error) => {
      problem = error.message;
      return null;
    });
    if (state.uri !== this.state.uri) return;
    this.shown = preview;
    this.post({ type: 'preview', state, preview, problem });
  }

  private showCursor({ selection: { start } }: TextEditor): void {
    if (!this.isRevealing) this.post({ type: 'cursor', position: { line: start.line, character: start.character } });
  }

  private post(message: ToPreview): void {
    void this.panel?.webview.postMessage(message);
  }

  private async receive(message: FromPreview): Promise<unknown> {
    const page = this.page!;
    switch (message.type) {
      case 'ready':
        return this.refresh();
      case 'choose':
        this.state = { ...this.state, ...message.choice };
        return this.server.setPreviewed(this.state);
      case 'reveal':
        this.isRevealing = true;
        return reveal(message.location, !message.takesFocus).finally(() =>
          setTimeout(() => (this.isRevealing = false), 200),
        );
      case 'propose':
        // The list takes the keyboard, and does not give it back to a webview.
        return pickProposal(this.server, { ...page, ...message.picked }, () => this.panel?.reveal());
      case 'copyJson':
        await env.clipboard.writeText(await this.server.ask('htmlContract/fieldsJson', page));
        return window.setStatusBarMessage('Copied the fields as JSON.', 3000);
      case 'openContract':
        return window.showTextDocument(Uri.parse(page.contract!), { viewColumn: ViewColumn.One });
      case 'run':
        return commands.executeCommand(`htmlContract.${message.command}`, page.uri, page.contract);
    }
  }
}
