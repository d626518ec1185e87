// The server's requests and notifications beyond standard LSP. This is the only server file that the client imports.
import type { JobRequests } from './protocol/jobs';
import type { WriteRequests } from './protocol/writes';
import type { PreviewRequests } from './protocol/preview';
import type { ReportRequests } from './protocol/reports';
import type { TeachingRequests } from './protocol/teaching';
import type { TestRequests } from './protocol/tests';

export type { CodeAction, Location, Range, WorkspaceEdit } from 'vscode-languageserver';
export * from './protocol/common';
export * from './protocol/drawing';
export * from './protocol/jobs';
export * from './protocol/writes';
export * from './protocol/preview';
export * from './protocol/reports';
export * from './protocol/teaching';
export * from './protocol/tests';

export type Requests = PreviewRequests & TeachingRequests & TestRequests & WriteRequests & ReportRequests & JobRequests;
export type ParamsOf<Method extends keyof Requests> = Parameters<Requests[Method]>[0];
export type ResultOf<Method extends keyof Requests> = ReturnType<Requests[Method]>;
