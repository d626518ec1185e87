import { deflateRawSync } from 'node:zlib';
import {
  commands,
  env,
  type Range,
  type TextEditorSelectionChangeEvent,
  TextEditorSelectionChangeKind,
  Uri,
  type WebviewPanel,
  window,
  workspace,
} from 'vscode';
import type { PageParams } from '../../server/protocol';
import { editorRange, fileNameOf, isPage } from '../editors';
import { withErrorNotification } from '../feedback';
import { coalesce, DisposableOwner } from '../listeners';
import { columnBeside, visibleEditorOf, movePanel, reveal, showFile } from '../reveal';
import type { Server } from '../server';
import type { FromPreview, PreviewState, ToPreview, View } from '../webview/messages';
import { Authoring } from './authoring';
import { loadWebviewHtml, PREVIEW_TYPE } from './shell';

const MAX_REMEMBERED = 100;

/** The preview panel. There is only one, and it follows the active page. */
export class PreviewPanel extends DisposableOwner {
  private panel: WebviewPanel | undefined;
  private state: PreviewState = { uri: '', showSkipped: false, chosen: {} };
  /** The URI of the contract that the preview uses. */
  private contract: string | undefined;
  /**
   * The webview's active tab, and the key and page URI of the drawing that it last received. Undefined until the
   * webview has loaded.
   */
  private webview: { view: View; drawn?: string; drawnUri?: string } | undefined;
  /** A message to post after the next preview. */
  private pendingMessage: ToPreview | undefined;
  private pendingReveal: (FromPreview & { type: 'reveal' }) | undefined;
  /**
   * The preview's own recent selections in the editor. The editor reports them as cursor moves, which must be ignored.
   */
  private revealedRanges: Range[] = [];
  /**
   * Another page of the run, opened by a click on a value. The preview switches to it only when the user clicks or
   * types there.
   */
  private visitedUri: string | undefined;
  private readonly refresh = coalesce(() => this.render());
  private readonly revealLatest = coalesce(() => this.reveal());
  private readonly authoring: Authoring;

  constructor(
    private readonly server: Server,
    private readonly extensionUri: Uri,
  ) {
    super();
    this.authoring = new Authoring(
      server,
      (message) => this.post(message),
      (contract) => this.switchToPage(this.state.uri, contract),
    );
    const isPreviewed = (uri: Uri): boolean => uri.toString() === this.state.uri;
    this.register(
      { dispose: () => this.panel?.dispose() },
      window.registerWebviewPanelSerializer(PREVIEW_TYPE, {
        deserializeWebviewPanel: async (panel, state?: PreviewState) => this.attachPanel(panel, state),
      }),
      server.onChanged(this.refresh),
      workspace.onDidGrantWorkspaceTrust(this.refresh),
      window.onDidChangeActiveTextEditor((editor) => {
        const uri = editor && isPage(editor.document) ? editor.document.uri.toString() : undefined;
        if (uri && uri !== this.visitedUri) this.switchToPage(uri);
      }),
      window.onDidChangeTextEditorSelection(({ textEditor: { document }, kind }) => {
        const isByUser =
          kind === TextEditorSelectionChangeKind.Mouse || kind === TextEditorSelectionChangeKind.Keyboard;
        if (isByUser && document.uri.toString() === this.visitedUri) this.switchToPage(this.visitedUri);
      }),
      workspace.onDidOpenTextDocument(({ uri }) => isPreviewed(uri) && this.refresh()),
      workspace.onDidCloseTextDocument(({ uri }) => isPreviewed(uri) && this.refresh()),
      workspace.onDidChangeTextDocument(({ document }) => isPreviewed(document.uri) && this.refresh()),
      window.onDidChangeTextEditorSelection(
        (event) => isPreviewed(event.textEditor.document.uri) && this.showCursor(event),
      ),
    );
  }

  /** The page and contract in the preview, if it is open. */
  get page(): PageParams | undefined {
    return this.panel && { uri: this.state.uri, contract: this.contract };
  }

  /** Shows the preview beside `page`. The message `then` is posted to the webview once the page is shown. */
  open(page: Uri, contract?: string, then?: ToPreview): void {
    const viewColumn = columnBeside(page.toString(), this.panel?.viewColumn);
    const preserveFocus = then?.type !== 'learn' && then?.type !== 'point';
    if (this.panel?.viewColumn === viewColumn) this.panel.reveal(viewColumn, preserveFocus);
    else if (this.panel) movePanel(this.panel, viewColumn);
    else {
      const options = { enableFindWidget: true, retainContextWhenHidden: true };
      this.attachPanel(window.createWebviewPanel(PREVIEW_TYPE, 'Extraction', { viewColumn, preserveFocus }, options));
    }
    this.pendingMessage = then;
    this.switchToPage(page.toString(), contract);
    void this.refresh();
  }

  post(message: ToPreview): void {
    // Compress a drawing: it is about a megabyte of JSON, which each of VS Code's processes would escape, copy and
    // parse.
    const isLarge = message.type === 'preview' && message.preview?.page?.drawing !== undefined;
    const sent = isLarge ? new Uint8Array(deflateRawSync(JSON.stringify(message), { level: 1 })) : message;
    void this.panel?.webview.postMessage(sent);
  }

  private attachPanel(panel: WebviewPanel, restored?: PreviewState): void {
    this.panel?.dispose();
    this.panel = panel;
    const { showSkipped, chosen } = { ...this.state, ...restored };
    this.state = { uri: '', showSkipped, chosen };
    panel.onDidDispose(() => {
      this.panel = this.webview = undefined;
      this.server.setPreviewed({});
    });
    panel.onDidChangeViewState(() => void this.refresh());
    panel.webview.onDidReceiveMessage(withErrorNotification((message: FromPreview) => this.receive(message)));
    loadWebviewHtml(panel.webview, this.extensionUri, 'preview');
    if (restored) this.switchToPage(restored.uri);
  }

  /** Switches the preview to a page. Without `contract`, it uses the contract that was last chosen for that page. */
  private switchToPage(uri: string, contract?: string): void {
    if (!this.panel || (uri === this.state.uri && contract === undefined)) return;
    this.visitedUri = undefined;
    this.post({ type: 'busy', isOtherPage: uri !== this.state.uri });
    const entries = Object.entries(this.state.chosen).slice(-MAX_REMEMBERED);
    const chosen = Object.fromEntries(contract === undefined ? entries : [...entries, [uri, contract]]);
    this.state = { ...this.state, uri, chosen };
    this.contract = chosen[uri] || undefined;
    this.panel.title = `Extraction: ${fileNameOf(uri)}`;
    // The server responds with a change notification, which refreshes the preview.
    this.server.setPreviewed({ uri, contract: chosen[uri] });
  }

  /**
   * Requests the preview and posts it. If `isPrefetch` is true, fetches the Page tab's drawing although another tab is
   * active.
   */
  private async render(isPrefetch = false): Promise<void> {
    const { state, webview } = this;
    if (!this.panel?.visible || !state.uri || !webview) return;
    const { uri, showSkipped, chosen } = state;
    const page = isPrefetch || webview.view === 'page' ? { drawn: webview.drawn } : undefined;
    let problem: string | undefined;
    if (!isPrefetch) this.post({ type: 'busy', isOtherPage: false });
    const preview = await this.server
      .request('htmlContract/preview', { uri, contract: chosen[uri], showSkipped, page })
      .catch((error: Error) => {
        problem = error.message;
        return null;
      });
    // The response is outdated. The change that outdated it has already triggered another refresh.
    if (state !== this.state || webview !== this.webview) return;
    this.contract = preview?.verdict.contract?.uri;
    webview.drawn = preview?.page?.key ?? webview.drawn;
    if (page) webview.drawnUri = uri;
    this.post({ type: 'preview', state, preview, problem, isTrusted: workspace.isTrusted });
    if (this.pendingMessage) this.post(this.pendingMessage);
    this.pendingMessage = undefined;
    // After a page's first preview, prefetch its drawing, so that the Page tab opens at once.
    if (preview && webview.drawnUri !== uri) await this.render(true);
  }

  private async reveal(): Promise<void> {
    const { location, takesFocus } = this.pendingReveal!;
    this.revealedRanges = [...this.revealedRanges.slice(-MAX_REMEMBERED), editorRange(location.range)];
    if (location.uri !== this.state.uri) this.visitedUri = Uri.parse(location.uri).toString();
    await withErrorNotification(reveal)(location, takesFocus ? undefined : this.panel);
  }

  private showCursor({ selections: [selection], kind }: TextEditorSelectionChangeEvent): void {
    // An event without a kind is not the user's: a reload moved the cursor, or a reopened tab restored it.
    if (!selection || kind === undefined) return;
    if (kind === TextEditorSelectionChangeKind.Command && this.revealedRanges.some((range) => range.isEqual(selection)))
      return;
    const { line, character } = selection.start;
    this.post({ type: 'cursor', position: { line, character } });
  }

  private async copyJson(page: PageParams): Promise<void> {
    await env.clipboard.writeText(await this.server.request('htmlContract/fieldsJson', page));
    const verdicts = await this.server.request('htmlContract/verdicts', page);
    const verdict = verdicts.find(({ contract }) => contract?.uri === page.contract) ?? verdicts[0];
    if (verdict?.passes !== false) return void window.setStatusBarMessage('Copied the fields as JSON.', 3000);
    void window.showWarningMessage(
      `This page failed (${verdict.status}), so a job would get no fields from it. The copied JSON holds only what could be read.`,
    );
  }

  private async receive(message: FromPreview): Promise<unknown> {
    const page = this.page!;
    switch (message.type) {
      case 'ready':
        this.webview = { view: message.view };
        return this.refresh();
      case 'view':
        // Mutate the object instead of replacing it, so that `render` does not discard a pending response.
        if (this.webview) this.webview.view = message.view;
        return this.refresh();
      case 'showSkipped':
        this.state = { ...this.state, showSkipped: message.isOn };
        return this.refresh();
      case 'choose':
        return this.switchToPage(page.uri, message.contract);
      case 'reveal':
        if (message.ifVisible && !visibleEditorOf(message.location.uri)) return undefined;
        this.pendingReveal = message;
        return this.revealLatest();
      case 'propose':
        // The quick pick takes the focus and does not return it to a webview, so reveal the panel afterwards.
        return this.authoring.propose({ ...page, ...message.selection }, () => this.panel?.reveal());
      case 'copyJson':
        return this.copyJson(page);
      case 'openContract':
        return showFile(page.contract!);
      case 'command':
        return commands.executeCommand(`htmlContract.${message.command}`, page.uri, page.contract);
      default:
        return this.authoring.receive(page, message);
    }
  }
}
