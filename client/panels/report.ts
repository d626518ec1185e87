import { type Uri, ViewColumn, type WebviewPanel, window } from 'vscode';
import type { Report, ReportItem, Spotlight } from '../../server/protocol';
import { showingErrors } from '../feedback';
import { Owner } from '../listeners';
import { freeColumn, isPanel, reveal } from '../reveal';
import type { FromReport, ToReport } from '../webview/messages';
import { loadShell, PREVIEW_TYPE } from './shell';

interface Handlers {
  applyFix?(fix: NonNullable<ReportItem['fix']>): Promise<unknown>;
  show?(spotlight: Spotlight): void;
  act?(): Promise<unknown>;
}

/** Shows the latest report of explain, shrink or audit. */
export class ReportPanel extends Owner {
  private panel: WebviewPanel | undefined;
  private current: { report: Report; handlers: Handlers } | undefined;

  constructor(private readonly extension: Uri) {
    super();
    this.own({ dispose: () => this.panel?.dispose() });
  }

  show(report: Report, handlers: Handlers): void {
    this.current = { report, handlers };
    this.panel ??= this.create();
    this.panel.title = report.title;
    this.panel.reveal();
    this.post();
  }

  private create(): WebviewPanel {
    // A candidate is shown in the preview, so the two stand side by side.
    const second = window.tabGroups.all.find(({ viewColumn }) => viewColumn === ViewColumn.Two);
    const column = isPanel(second?.activeTab, PREVIEW_TYPE) ? freeColumn(PREVIEW_TYPE) : ViewColumn.Two;
    const panel = window.createWebviewPanel('htmlContract.report', 'Report', column, {
      enableFindWidget: true,
    });
    panel.onDidDispose(() => (this.panel = this.current = undefined));
    panel.webview.onDidReceiveMessage(showingErrors((message: FromReport) => this.receive(message)));
    loadShell(panel.webview, this.extension, 'report');
    return panel;
  }

  private post(): void {
    void this.panel?.webview.postMessage({ report: this.current!.report } satisfies ToReport);
  }

  private async receive(message: FromReport): Promise<void> {
    if (message.type === 'ready') return this.post();
    if (message.type === 'reveal') return reveal(message.location, this.panel);
    const { report, handlers } = this.current!;
    if (message.type === 'act') {
      await handlers.act?.();
      return;
    }
    const { fix, spotlight } = report.sections[message.section]?.items[message.item] ?? {};
    if (message.type === 'show' && spotlight) handlers.show?.(spotlight);
    if (message.type === 'fix' && fix) await handlers.applyFix?.(fix);
  }
}
