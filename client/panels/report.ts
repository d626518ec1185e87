import { type Uri, ViewColumn, type WebviewPanel, window } from 'vscode';
import type { Report, ReportItem, Spotlight } from '../../server/protocol';
import { withErrorNotification } from '../feedback';
import { DisposableOwner } from '../listeners';
import { freeColumn, isPanel, reveal } from '../reveal';
import type { FromReport, ToReport } from '../webview/report-messages';
import { loadWebviewHtml, PREVIEW_TYPE } from './shell';

interface Handlers {
  applyFix?(fix: NonNullable<ReportItem['fix']>): Promise<unknown>;
  show?(spotlight: Spotlight): void;
  /** The buttons below the summary, keyed by label. The first is the most likely next step. */
  actions?: Record<string, () => Promise<unknown>>;
}

/** Shows the latest report of explain, shrink, audit or a job. */
export class ReportPanel extends DisposableOwner {
  private panel: WebviewPanel | undefined;
  private current: { report: Report; handlers: Handlers; isBusy?: boolean } | undefined;

  constructor(private readonly extensionUri: Uri) {
    super();
    this.register({ dispose: () => this.panel?.dispose() });
  }

  show(report: Report, handlers: Handlers): void {
    this.current = { report, handlers };
    this.panel ??= this.create();
    this.panel.title = report.title;
    this.panel.reveal();
    this.post();
  }

  private create(): WebviewPanel {
    // "Show in Page" opens a repair in the preview, so the report must not cover the preview.
    const second = window.tabGroups.all.find(({ viewColumn }) => viewColumn === ViewColumn.Two);
    const column = isPanel(second?.activeTab, PREVIEW_TYPE) ? freeColumn(PREVIEW_TYPE) : ViewColumn.Two;
    const panel = window.createWebviewPanel('htmlContract.report', 'Report', column, {
      enableFindWidget: true,
    });
    panel.onDidDispose(() => (this.panel = this.current = undefined));
    panel.webview.onDidReceiveMessage(withErrorNotification((message: FromReport) => this.receive(message)));
    loadWebviewHtml(panel.webview, this.extensionUri, 'report');
    return panel;
  }

  private post(): void {
    const { report, handlers } = this.current!;
    void this.panel?.webview.postMessage({ report, actions: Object.keys(handlers.actions ?? {}) } satisfies ToReport);
  }

  private async receive(message: FromReport): Promise<void> {
    if (message.type === 'ready') return this.post();
    if (message.type === 'reveal') return reveal(message.location, this.panel);
    const { report, handlers } = this.current!;
    if (message.type === 'act') return this.runUnlessBusy(handlers.actions?.[message.label]);
    const { fix, spotlight } = report.sections[message.section]?.items[message.item] ?? {};
    if (message.type === 'show' && spotlight) handlers.show?.(spotlight);
    if (message.type === 'fix' && fix) await this.runUnlessBusy(async () => handlers.applyFix?.(fix));
  }

  /** Ignores a click while the previous click's action is still running, so that a double click acts once. */
  private async runUnlessBusy(action: (() => Promise<unknown>) | undefined): Promise<void> {
    const current = this.current!;
    if (!action || current.isBusy) return;
    current.isBusy = true;
    await action().finally(() => (current.isBusy = false));
  }
}
