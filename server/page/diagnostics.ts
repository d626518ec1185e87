import { type Diagnostic, DiagnosticSeverity, DiagnosticTag, type Location } from 'vscode-languageserver';
import { memoize } from '../../core/memo';
import { DEFAULT_SKIP } from '../../core/text/rules';
import { quote } from '../../core/wording';
import { locationOfContract } from '../../project/contracts';
import { diagnostic, rangeIn } from '../lsp';
import { keyOfUri } from '../uris';
import type { WorkspacePage } from '../workspace/pages';
import type { Workspace } from '../workspace/workspace';
import { findingsOf, type SkippedRegion, skippedRegions } from './findings';

/** VS Code decorates at most this many diagnostics in one file. */
const MAX_HINTS = 500;

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export function pageDiagnostics(workspace: Workspace, { uri }: { uri: string }): Diagnostic[] {
  const pages = workspace.pages.withEachContract(uri);
  const { skippedRegions: level } = workspace.documents.state.settings;
  return pages.flatMap((page) => {
    const findings = findingsOf(page).map(({ range, severity, code, message, rule, elsewhere }) => {
      const relatedInformation = elsewhere && [{ location: elsewhere, message: 'the recorded page' }];
      const item = {
        ...diagnostic(range, SEVERITIES[severity], code, message),
        ...(elsewhere && { relatedInformation }),
      };
      return withRuleLocation(item, rule?.name, rule?.location);
    });
    const all = [
      ...findings,
      ...(level === 'off' || page.isUnchecked ? [] : skippedRegionHints(page, SEVERITIES[level])),
    ];
    if (pages.length === 1) return all;
    return all.map((item) => ({ ...item, message: `[${page.contract!.link.name}] ${item.message as string}` }));
  });
}

function withRuleLocation(item: Diagnostic, rule?: string, location?: Location): Diagnostic {
  if (!location) return item;
  const own = { location, message: `${rule} in ${locationOfContract(keyOfUri(location.uri)).name}` };
  return { ...item, relatedInformation: [...(item.relatedInformation ?? []), own] };
}

function skippedRegionHints(page: WorkspacePage, severity: DiagnosticSeverity): Diagnostic[] {
  const { analysis, contract, text } = page;
  if (!analysis.page) return [];
  const locationOf = memoize(100, (rule) => (rule === DEFAULT_SKIP ? undefined : contract?.locationOf(rule)));
  const isDefault = ({ rule }: SkippedRegion): number => Number(rule === DEFAULT_SKIP);
  return skippedRegions(analysis.page)
    .toSorted((a, b) => isDefault(a) - isDefault(b))
    .slice(0, MAX_HINTS)
    .map((region) => {
      const hint = diagnostic(rangeIn(text, region.range), severity, 'skipped', skipReasonOf(region, page));
      return withRuleLocation({ ...hint, tags: [DiagnosticTag.Unnecessary] }, region.rule, locationOf(region.rule));
    });
}

function skipReasonOf({ node, rule }: SkippedRegion, { analysis }: WorkspacePage): string {
  const { root, skip } = analysis.page!.config;
  if (rule === 'text.root') return `Skipped: it is outside text.root, ${quote(root!)}.`;
  if (rule === DEFAULT_SKIP) return `Skipped by default, like every <${node.kind === 'element' && node.name}>.`;
  return `Skipped by ${rule}, ${quote([skip].flat()[Number(/\d+/.exec(rule) ?? 0)]!)}.`;
}
