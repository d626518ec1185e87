import type { PreviewPanel } from '../panels/preview';
import type { ReportPanel } from '../panels/report';
import type { Server } from '../server';
import type { TestRuns } from '../testing/runs';
import type { Plans } from './plans';
import type { Targets } from './targets';

/** What a command can use. */
export interface Context {
  server: Server;
  preview: PreviewPanel;
  report: ReportPanel;
  runs: TestRuns;
  targets: Targets;
  plans: Plans;
}
