import { randomUUID } from 'node:crypto';
import { type CancellationToken, EventEmitter, ProgressLocation, Uri, window, workspace } from 'vscode';
import { LanguageClient, ProgressType, State, TransportKind } from 'vscode-languageclient/node';
import {
  CHANGED_NOTIFICATION,
  type ChangedParams,
  type InitializationOptions,
  LANGUAGE_ID,
  type PageParams,
  type ParamsOf,
  PREVIEWING_NOTIFICATION,
  type Requests,
  type ResultOf,
  SETTINGS_SECTION,
  type TaskProgress,
} from '../server/protocol';
import { PAGE_SELECTOR } from './editors';
import { DisposableOwner } from './listeners';
import { networkSettings } from './network';

/** The client of the language server, with typed requests. The server is restarted if it crashes. */
export class Server extends DisposableOwner {
  private readonly client: LanguageClient;
  private readonly changes = new EventEmitter<ChangedParams>();
  /** Fires when earlier responses may be stale, and after the server has restarted. */
  readonly onChanged = this.changes.event;
  private previewed: Partial<PageParams> = {};

  constructor(extensionUri: Uri) {
    super();
    const module = Uri.joinPath(extensionUri, 'dist', 'server.cjs').fsPath;
    const outputChannel = window.createOutputChannel('html-contract', { log: true });
    this.client = new LanguageClient(
      SETTINGS_SECTION,
      'html-contract',
      { module, transport: TransportKind.stdio },
      {
        documentSelector: [...PAGE_SELECTOR, { language: LANGUAGE_ID }, { scheme: 'untitled' }],
        initializationOptions: { hasCommands: true } satisfies InitializationOptions,
        diagnosticPullOptions: { onChange: true, onFocus: true },
        outputChannel,
      },
    );
    this.register(
      { dispose: () => void this.client.dispose() },
      this.changes,
      this.client.onNotification(CHANGED_NOTIFICATION, (changed: ChangedParams) => this.changes.fire(changed)),
      this.client.onDidChangeState(({ newState }) => {
        if (newState !== State.Running) return;
        this.sendNetworkSettings();
        // The server responds with a change notification, which refreshes every view.
        this.setPreviewed(this.previewed);
      }),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('http') && this.sendNetworkSettings()),
      workspace.onDidGrantWorkspaceTrust(() => this.sendNetworkSettings()),
    );
  }

  get protocolConverter(): LanguageClient['protocol2CodeConverter'] {
    return this.client.protocol2CodeConverter;
  }

  start(): Promise<void> {
    return this.client.start();
  }

  setPreviewed(page: Partial<PageParams>): void {
    this.previewed = page;
    this.client.sendNotification(PREVIEWING_NOTIFICATION, page).catch(() => {});
  }

  private sendNetworkSettings(): void {
    this.request('htmlContract/setNetwork', networkSettings()).catch(() => {});
  }

  request<Method extends keyof Requests>(
    method: Method,
    params: ParamsOf<Method>,
    token?: CancellationToken,
  ): Promise<ResultOf<Method>> {
    return token ? this.client.sendRequest(method, params, token) : this.client.sendRequest(method, params);
  }

  /** Sends a request and shows its progress with a Cancel button. Returns undefined if the user cancels. */
  async requestWithProgress<Method extends keyof Requests>(
    title: string,
    method: Method,
    params: ParamsOf<Method>,
  ): Promise<ResultOf<Method> | undefined> {
    return window.withProgress(
      { title, location: ProgressLocation.Notification, cancellable: true },
      async (bar, token) => {
        const progressToken = randomUUID();
        let reportedPercent = 0;
        const listener = this.client.onProgress(new ProgressType<TaskProgress>(), progressToken, ({ done, total }) => {
          const percent = Math.max(reportedPercent, (100 * done) / total);
          bar.report({ increment: percent - reportedPercent });
          reportedPercent = percent;
        });
        try {
          return await this.request(method, { ...params, progressToken }, token);
        } catch (error) {
          if (token.isCancellationRequested) return undefined;
          throw error;
        } finally {
          listener.dispose();
        }
      },
    );
  }
}
