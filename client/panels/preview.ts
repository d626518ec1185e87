import {
  commands,
  env,
  type Range,
  type TextEditorSelectionChangeEvent,
  TextEditorSelectionChangeKind,
  Uri,
  ViewColumn,
  type WebviewPanel,
  window,
  workspace,
} from 'vscode';
import type { PageParams } from '../../server/protocol';
import { editorRange, fileNameOf, isPage } from '../editors';
import { showingErrors, tickWalkthrough } from '../feedback';
import { latest, Owner } from '../listeners';
import { editorOf, freeColumn, isPanel, reveal, showFile } from '../reveal';
import type { Server } from '../server';
import type { FromPreview, PreviewState, ToPreview, View } from '../webview/messages';
import { Authoring } from './authoring';
import { loadShell, PREVIEW_TYPE } from './shell';

const MAX_REMEMBERED = 100;

/** The side preview. There is one, and it follows the active page. */
export class PreviewPanel extends Owner {
  private panel: WebviewPanel | undefined;
  private state: PreviewState = { uri: '', showSkipped: false, chosen: {} };
  /** The contract that the page is shown under. */
  private contract: string | undefined;
  /** What the webview has said of itself. Undefined until it has loaded. */
  private webview: { view: View; drawn?: string } | undefined;
  /** To post after the next preview. */
  private waiting: ToPreview | undefined;
  private wanted: (FromPreview & { type: 'reveal' }) | undefined;
  /** The selections that the preview has made lately, which it must not follow when the editor reports them. */
  private revealed: Range[] = [];
  /** The other page that a value has opened. The preview stays with the run, until the user works in that page. */
  private visited: string | undefined;
  private readonly refresh = latest(() => this.render());
  private readonly revealWanted = latest(() => this.reveal());
  private readonly authoring: Authoring;

  constructor(
    private readonly server: Server,
    private readonly extension: Uri,
  ) {
    super();
    this.authoring = new Authoring(
      server,
      (message) => this.post(message),
      (contract) => this.follow(this.state.uri, contract),
    );
    const isShown = (uri: Uri): boolean => uri.toString() === this.state.uri;
    this.own(
      { dispose: () => this.panel?.dispose() },
      window.registerWebviewPanelSerializer(PREVIEW_TYPE, {
        deserializeWebviewPanel: async (panel, state?: PreviewState) => this.adopt(panel, state),
      }),
      server.onChanged(this.refresh),
      workspace.onDidGrantWorkspaceTrust(this.refresh),
      window.onDidChangeActiveTextEditor((editor) => {
        const uri = editor && isPage(editor.document) ? editor.document.uri.toString() : undefined;
        if (uri && uri !== this.visited) this.follow(uri);
      }),
      window.onDidChangeTextEditorSelection(({ textEditor: { document }, kind }) => {
        const isByUser =
          kind === TextEditorSelectionChangeKind.Mouse || kind === TextEditorSelectionChangeKind.Keyboard;
        if (isByUser && document.uri.toString() === this.visited) this.follow(this.visited);
      }),
      workspace.onDidOpenTextDocument(({ uri }) => isShown(uri) && this.refresh()),
      workspace.onDidCloseTextDocument(({ uri }) => isShown(uri) && this.refresh()),
      workspace.onDidChangeTextDocument(({ document }) => isShown(document.uri) && this.refresh()),
      window.onDidChangeTextEditorSelection(
        (event) => isShown(event.textEditor.document.uri) && this.showCursor(event),
      ),
    );
  }

  /** The page and contract in the preview, if it is open. */
  get page(): PageParams | undefined {
    return this.panel && { uri: this.state.uri, contract: this.contract };
  }

  /** `then` is posted once the page is shown. */
  open(page: Uri, contract?: string, then?: ToPreview): void {
    const { activeTab, viewColumn: active } = window.tabGroups.activeTabGroup;
    // A report that asks for the preview stays in view beside it.
    const isCovering =
      isPanel(activeTab) && !isPanel(activeTab, PREVIEW_TYPE) && (this.panel?.viewColumn ?? active) === active;
    const column = isCovering ? freeColumn() : this.panel ? undefined : ViewColumn.Beside;
    const preserveFocus = then?.type !== 'learn';
    if (this.panel) this.panel.reveal(column, preserveFocus);
    else {
      const options = { enableFindWidget: true, retainContextWhenHidden: true };
      this.adopt(
        window.createWebviewPanel(PREVIEW_TYPE, 'Extraction', { viewColumn: column!, preserveFocus }, options),
      );
    }
    this.waiting = then;
    this.follow(page.toString(), contract);
    void this.refresh();
    tickWalkthrough('preview');
  }

  post(message: ToPreview): void {
    void this.panel?.webview.postMessage(message);
  }

  private adopt(panel: WebviewPanel, restored?: PreviewState): void {
    this.panel?.dispose();
    this.panel = panel;
    const { showSkipped, chosen } = { ...this.state, ...restored };
    this.state = { uri: '', showSkipped, chosen };
    panel.onDidDispose(() => {
      this.panel = this.webview = undefined;
      this.server.setPreviewed({});
    });
    panel.onDidChangeViewState(() => void this.refresh());
    panel.webview.onDidReceiveMessage(showingErrors((message: FromPreview) => this.receive(message)));
    loadShell(panel.webview, this.extension, 'preview');
    if (restored) this.follow(restored.uri);
  }

  /** Without a `contract`, the page gets the one that was last chosen for it. */
  private follow(uri: string, contract?: string): void {
    if (!this.panel || (uri === this.state.uri && contract === undefined)) return;
    this.visited = undefined;
    const entries = Object.entries(this.state.chosen).slice(-MAX_REMEMBERED);
    const chosen = Object.fromEntries(contract === undefined ? entries : [...entries, [uri, contract]]);
    this.state = { ...this.state, uri, chosen };
    this.contract = chosen[uri] || undefined;
    this.panel.title = `Extraction: ${fileNameOf(uri)}`;
    // The server answers with a change, which refreshes the preview.
    this.server.setPreviewed({ uri, contract: chosen[uri] });
  }

  private async render(): Promise<void> {
    const { state, webview } = this;
    if (!this.panel?.visible || !state.uri || !webview) return;
    const { uri, showSkipped, chosen } = state;
    const page = webview.view === 'page' ? { drawn: webview.drawn } : undefined;
    let problem: string | undefined;
    const preview = await this.server
      .ask('htmlContract/preview', { uri, contract: chosen[uri], showSkipped, page })
      .catch((error: Error) => {
        problem = error.message;
        return null;
      });
    // Whatever changed either has asked for another refresh.
    if (state !== this.state || webview !== this.webview) return;
    this.contract = preview?.verdict.contract?.uri;
    webview.drawn = preview?.page?.key ?? webview.drawn;
    this.post({ type: 'preview', state, preview, problem, isTrusted: workspace.isTrusted });
    if (this.waiting) this.post(this.waiting);
    this.waiting = undefined;
  }

  private async reveal(): Promise<void> {
    const { location, takesFocus } = this.wanted!;
    this.revealed = [...this.revealed.slice(-MAX_REMEMBERED), editorRange(location.range)];
    if (location.uri !== this.state.uri) this.visited = Uri.parse(location.uri).toString();
    await showingErrors(reveal)(location, takesFocus ? undefined : this.panel);
  }

  private showCursor({ selections: [selection], kind }: TextEditorSelectionChangeEvent): void {
    // Without a kind, the cursor was only pushed along by a reload, or put back in a reopened tab.
    if (!selection || kind === undefined) return;
    if (kind === TextEditorSelectionChangeKind.Command && this.revealed.some((range) => range.isEqual(selection)))
      return;
    const { line, character } = selection.start;
    this.post({ type: 'cursor', position: { line, character } });
  }

  private async receive(message: FromPreview): Promise<unknown> {
    const page = this.page!;
    switch (message.type) {
      case 'ready':
        this.webview = { view: message.view };
        return this.refresh();
      case 'view':
        this.webview = { ...this.webview, view: message.view };
        return this.refresh();
      case 'showSkipped':
        this.state = { ...this.state, showSkipped: message.isOn };
        return this.refresh();
      case 'choose':
        return this.follow(page.uri, message.contract);
      case 'reveal':
        if (message.ifVisible && !editorOf(message.location.uri)) return undefined;
        this.wanted = message;
        return this.revealWanted();
      case 'propose':
        // The list takes the keyboard, and does not give it back to a webview.
        return this.authoring.propose({ ...page, ...message.selection }, () => this.panel?.reveal());
      case 'copyJson':
        await env.clipboard.writeText(await this.server.ask('htmlContract/fieldsJson', page));
        return window.setStatusBarMessage('Copied the fields as JSON.', 3000);
      case 'openContract':
        return showFile(page.contract!);
      case 'command':
        return commands.executeCommand(`htmlContract.${message.command}`, page.uri, page.contract);
      default:
        return this.authoring.receive(page, message);
    }
  }
}
