import { type Uri, ViewColumn, type WebviewPanel, window } from 'vscode';
import type { Report, ReportItem } from '../../server/protocol';
import { Owner } from '../disposables';
import { reveal } from '../editors';
import { showingErrors } from '../show-errors';
import type { FromReport, ToReport } from '../webview/messages';
import { loadShell } from './shell';

interface Handlers {
  applyFix?(fix: NonNullable<ReportItem['fix']>): Promise<unknown>;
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
    const panel = window.createWebviewPanel('htmlContract.report', 'Report', ViewColumn.Two, {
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
    if (message.type === 'reveal') return reveal(message.location, true);
    const { report, handlers } = this.current!;
    if (message.type === 'act') {
      await handlers.act?.();
      return;
    }
    const fix = report.sections[message.section]?.items[message.item]?.fix;
    if (fix) await handlers.applyFix?.(fix);
  }
}
