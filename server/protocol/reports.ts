// The reports of explain, audit, shrink and a job.
import type { Location, WorkspaceEdit } from 'vscode-languageserver';
import type { EditBasis, Mark, Note, PageAndContract, ProgressParams } from './common';
import type { FixtureDestination, PendingWrite } from './writes';

export interface ReportItem {
  tone: Note['tone'];
  title: string;
  detail?: string;
  /** Text to show in a monospace font. If it is a diff, its lines are coloured. */
  code?: string;
  location?: Location;
  fix?: { title: string; edit: WorkspaceEdit };
  /** The elements that the contract would read after the fix, to mark in the Page tab. */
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
  basis?: EditBasis;
  /** The page that the items' spotlights refer to. */
  page?: PageAndContract;
}

export interface ReportRequests {
  'htmlContract/explain'(params: PageAndContract & ProgressParams): Report;
  'htmlContract/audit'(params: { contract: string } & ProgressParams): Report;
  'htmlContract/shrink'(
    params: PageAndContract & FixtureDestination & ProgressParams,
  ): PendingWrite & { report: Report };
}
