// What the preview shows: the verdict, and the Text, Fields and Page tabs.
import { allTraces } from '../../assist/pages';
import { defaultContract } from '../../core/contract/contract';
import { inputSourceItemsOf, type Trace } from '../../core/fields/trace';
import { formatOf } from '../../core/parse/input-formats';
import { childNodesOf, type Document, rangeOf, rawTextOf } from '../../core/parse/tree';
import { countWhile, type Range as Offsets } from '../../core/range';
import { contentOf } from '../../core/result';
import type { PageText } from '../../core/text/page-text';
import { DEFAULT_SKIP, parsesWithScripting } from '../../core/text/rules';
import { eachLineSpan, sourceRanges } from '../../core/text/source-map';
import { UserError } from '../../core/errors';
import { normalizeLine } from '../../core/whitespace';
import { assetBaseUrlOf, assetsReferencedBy } from '../assets/references';
import { SavedAssets } from '../assets/saved';
import { rangeIn } from '../lsp';
import type {
  ContractLink,
  FieldView,
  PageParams,
  PageView,
  ParamsOf,
  Preview,
  PreviewLine,
  Range,
  Verdict,
} from '../protocol';
import { pathOfUri, uriOf } from '../uris';
import type { WorkspacePage } from '../workspace/pages';
import type { Workspace } from '../workspace/workspace';
import { contentStartsOf } from './content-start';
import { drawingOf } from './drawing';
import { findingsOf, type SkippedRegion, skippedRegions, verdictOf } from './findings';
import { runViews } from './run-views';

const MAX_LINES = 20_000;
const MAX_LINE_LENGTH = 20_000;
const EXCERPT_LENGTH = 160;
/** The Page tab marks this many matches of each field, and as many records and skipped regions. */
const MAX_MARKS = 5000;

export function verdicts(workspace: Workspace, { uri }: PageParams): Verdict[] {
  return workspace.pages.withEachContract(uri).map(verdictOf);
}

/** Returns the contracts that have the page as a fixture, excluding a contract that the preview only tries on it. */
export function claimingContracts(workspace: Workspace, { uri }: { uri: string }): ContractLink[] {
  return workspace.contracts.claiming(uri).map(({ link }) => link);
}

export function preview(workspace: Workspace, params: ParamsOf<'htmlContract/preview'>): Preview | null {
  const page = workspace.pages.withChosenContract(params);
  if (!page) return null;
  const { result, page: pageText } = page.analysis;
  const extractedText = page.isUnchecked || pageText?.isRootMissing ? undefined : pageText;
  const { contracts, documents } = workspace;
  const claiming = contracts.claiming(params.uri);
  const choices =
    claiming.length > 0 ? claiming : documents.state.contractPaths.map((path) => contracts.at(uriOf(path)));
  return {
    verdict: verdictOf(page),
    otherVerdicts: verdicts(workspace, params).filter(({ contract }) => contract?.uri !== page.contract?.uri),
    isClaimed: claiming.length > 0,
    contracts: choices.map(({ link }) => link),
    parser: result.meta.parser ? { name: result.meta.parser.name, reason: result.meta.parser.reason } : undefined,
    encoding: page.encoding ?? result.meta.encoding ?? undefined,
    isJson: pageText !== undefined && formatOf(pageText.document).rootScope === 'json',
    findings: findingsOf(page),
    ...(extractedText ? linesOf(extractedText, page, params.showSkipped) : { lines: [], lineCount: 0 }),
    fields: fieldViewsOf(page),
    page: params.page && pageText && pageView(page, pageText, params.page.drawn),
  };
}

function fieldViewsOf({ analysis, text, contract, run }: WorkspacePage): FieldView[] {
  return runViews({ analysis, text }, contract?.contract ?? defaultContract(), run());
}

export function fieldsJson(workspace: Workspace, params: PageParams): string {
  const page = workspace.pages.withChosenContract(params);
  if (!page) throw new UserError('The page is gone.');
  if (page.isUnchecked)
    throw new UserError(`This page is unchecked, as the contract "${page.contract!.link.name}" is invalid.`);
  return JSON.stringify(contentOf(page.run().result).fields, null, 2);
}

function linesOf(page: PageText, { text }: WorkspacePage, showSkipped = false): Pick<Preview, 'lines' | 'lineCount'> {
  const spans: Offsets[] = [];
  let lineCount = 0;
  for (const span of eachLineSpan(page.text)) if (++lineCount <= MAX_LINES) spans.push(span);
  const regions = showSkipped ? skippedRegions(page).slice(0, MAX_LINES) : [];
  const lines: PreviewLine[] = [];
  let next = 0;
  const orderAt = documentOrderLookup(page.document);
  const addSkippedBefore = (place: number): void => {
    for (let region; (region = regions[next]) && page.document.orderOf(region.node).start < place; next++) {
      lines.push({ text: excerptOf(region), range: rangeIn(text, region.range), skippedBy: region.rule });
    }
  };
  sourceRanges(page.mappedRendering(), page.document.source, spans).forEach((range, index) => {
    if (regions[next]) addSkippedBefore(orderAt(range.start));
    const line = truncate(page.text.slice(spans[index]!.start, spans[index]!.end), MAX_LINE_LENGTH);
    lines.push({ text: line, range: rangeIn(text, range), number: index + 1 });
  });
  if (spans.length === lineCount) addSkippedBefore(Infinity);
  return { lines, lineCount };
}

/**
 * Returns a function that maps a source offset to a position in document order (`orderOf`). The two differ where
 * streamed content was moved.
 */
function documentOrderLookup(document: Document): (offset: number) => number {
  if (!document.isRearranged) return (offset) => offset;
  const nodes = document.elements.flatMap(childNodesOf).toSorted((a, b) => a.start - b.start);
  return (offset) => {
    const node = nodes[countWhile(nodes, ({ start }) => start <= offset) - 1];
    return node ? document.orderOf(node).start : 0;
  };
}

function excerptOf({ node }: SkippedRegion): string {
  const raw = node.kind === 'text' ? node.value : rawTextOf(node);
  const content = truncate(normalizeLine(raw.trim().slice(0, 20 * EXCERPT_LENGTH)), EXCERPT_LENGTH);
  return node.kind === 'text' ? content : `<${node.name}> ${content}`.trimEnd();
}

function truncate(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** The Page tab's data. `drawnKey` is the key of the drawing that the webview already has. */
function pageView({ analysis, text, uri }: WorkspacePage, page: PageText, drawnKey: string | undefined): PageView {
  const { keep } = page.config;
  const path = pathOfUri(uri);
  const assets = new SavedAssets(path);
  const address = path === undefined ? undefined : assetBaseUrlOf(page);
  const key = JSON.stringify([
    uri,
    analysis.result.meta.sha256,
    analysis.result.meta.encoding,
    parsesWithScripting(page.config),
    keep,
    assets.stamp,
    address,
  ]);
  const inSource = (places: readonly { range: Offsets }[]): Range[] =>
    places.slice(0, MAX_MARKS).map(({ range }) => rangeIn(text, range));
  const values = new Map<string, Set<{ range: Offsets }>>();
  for (const trace of valueTracesIn(analysis.trace ?? [])) {
    const name = trace.path.replace(/\[\d+\]/g, '');
    if (!values.has(name)) values.set(name, new Set());
    // This is a set, because many records may share one input.
    const sources = values.get(name)!;
    if (sources.size < MAX_MARKS) for (const source of inputSourceItemsOf(trace)) sources.add(source);
  }
  const downloadFrom = (): string | undefined =>
    address && assets.isEmpty && assetsReferencedBy(page.document.elements)[0] ? new URL(address).host : undefined;
  return {
    key,
    drawing: key === drawnKey ? undefined : { ...drawingOf(page, text, assets), downloadFrom: downloadFrom() },
    fields: Array.from(values, ([name, sources]) => ({ name, ranges: inSource([...sources]) })),
    records: inSource(
      allTraces(analysis.trace).flatMap((trace) => (trace.kind === 'list' && !trace.computed ? trace.records : [])),
    ),
    skipped: inSource(
      skippedRegions(page).filter(({ rule, node }) => rule !== DEFAULT_SKIP && node.kind === 'element'),
    ),
    starts: contentStartsOf(page).map((start) => rangeIn(text, rangeOf(start))),
  };
}

/**
 * Returns the traces of all values. The parts of a template or an expression are omitted, because they are marked under
 * their field's name.
 */
function valueTracesIn(traces: readonly Trace[]): Trace[] {
  return traces.flatMap((trace) =>
    trace.kind === 'value' || trace.computed ? trace : trace.records.flatMap(({ fields }) => valueTracesIn(fields)),
  );
}
