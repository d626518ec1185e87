// The reports of explain, audit, shrink and a job.
import type { Location, WorkspaceEdit } from 'vscode-languageserver';
import type { Basis, Mark, Note, PageAndContract, ProgressParams } from './common';
import type { Destination, FilePlan } from './plans';

export interface ReportItem {
  tone: Note['tone'];
  title: string;
  detail?: string;
  /** Shown in a fixed-width font; a diff's lines are coloured. */
  code?: string;
  location?: Location;
  fix?: { title: string; edit: WorkspaceEdit };
  /** What the fix would read, to show in the Page tab. */
  spotlight?: Spotlight;
}

export interface Spotlight {
  title: string;
  marks: Mark[];
}

export interface Report {
  title: string;
  subtitle?: string;
  summary: string;
  sections: { heading: string; isFolded?: boolean; items: ReportItem[] }[];
  basis?: Basis;
  /** The page that its spotlights are in. */
  page?: PageAndContract;
}

export interface ReportRequests {
  'htmlContract/explain'(params: PageAndContract & ProgressParams): Report;
  'htmlContract/audit'(params: { contract: string } & ProgressParams): Report;
  'htmlContract/shrink'(params: PageAndContract & Destination & ProgressParams): FilePlan & { report: Report };
}
