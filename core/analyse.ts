// The pipeline that the preview, diagnostics, tests and jobs all share: input -> parse -> text -> fields -> verdict.
import { version } from '../package.json';
import type { Contract } from './contract/contract';
import type { Config } from './contract/schema';
import { type JobChoice, withJobChoice } from './contract/variables';
import { rootJsonOf } from './fields/json';
import { type Links, linksOf } from './fields/links';
import { fieldsOf, type Trace } from './fields/trace';
import { assemble } from './parse/assemble/assemble';
import { checkContentType, checkIsText, checkSignature, checkSize } from './parse/input/accept';
import { decode, type DecodedPage, encodingOf } from './parse/input/decode';
import { fingerprintOf } from './parse/input/fingerprint';
import { checkFormat, checkIsNotArchive, formatDoubts } from './parse/input/formats';
import { INPUT_FORMATS, parseAs } from './parse/input-formats';
import type { ParseOptions, ParserChoice } from './parse/parse';
import type { Document } from './parse/tree';
import { Refusal } from './errors';
import { withoutAllowed, withoutData } from './findings/findings';
import { baseAddress } from './requests/address';
import { copyString, errorsFirst, type Fields, type Finding, type Meta, type Result, applyStrict } from './result';
import { passes, type Status } from './status';
import { PageText } from './text/page-text';
import { parsesWithScripting } from './text/rules';
import { withoutSecrets } from './url';
import { type CheckProgress, judge, judgeText } from './verdict/judge';

const RUNTIME = `node ${process.versions.node.split('.', 2).join('.')}`;

export type Input = Uint8Array | string;

/** The inputs of a check other than the page and the contract. An expectation records them. */
export interface CheckContext extends JobChoice {
  /** The current time as an ISO 8601 instant. Code in core/ never reads the clock. */
  now: string;
  /** The URL that the page came from. It overrides the contract's `url`. */
  url?: string;
  contentType?: string;
  /** The page's number among the pages that `next` joins. The first page is 1, which is the default. */
  pageNumber?: number;
}

export interface AnalyseOptions extends CheckContext {
  parser?: ParserChoice;
  /** If true, every warning is an error, as with the contract's own `strict`. */
  strict?: boolean;
  /**
   * If true, only extracts the text. The contract's checks are skipped, and only a missing root or a doubt about the
   * text fails.
   */
  textOnly?: boolean;
  /** Set this if you will need source ranges, so that they are collected in the first pass. */
  mapped?: boolean;
}

export interface Analysis {
  result: Result;
  /** This page's findings, including their structured data, which `result.findings` omits. */
  findings: Finding[];
  /** The decoded page, which the findings' ranges refer to. */
  source?: string;
  page?: PageText;
  /** How each top-level field was read, in contract order. Set after a failure too, but not with `textOnly`. */
  trace?: Trace[];
  /** The further pages that the contract asks for. `result` covers only this page. */
  links: Links;
}

/** Checks one page against a contract. Bad `input` never throws: every failure is returned as a result. */
export function analyse(input: Input, contract: Contract, options: AnalyseOptions): Analysis {
  const { config } = withJobChoice(contract, options);
  const meta = emptyMeta(contract, options.now);
  const findings: Finding[] = [...contract.warnings];
  const trace: Trace[] = [];
  const gathered: CheckProgress = { findings, trace };
  const pageNumber = config.next && options.pageNumber;
  let source: string | undefined;
  let page: PageText | undefined;
  let status: Status;
  try {
    const decoded = decodeInput(input, contract, options, meta);
    source = decoded.source;
    findings.push(...decoded.warnings);
    const document = documentOf(decoded, config, {
      parser: options.parser ?? config.parser,
      mayContainNul: decoded.hasZeroByte,
      onParserStart: (parser) => (meta.parser = parser),
    });
    const url = options.url ?? baseAddress(config, options.now);
    page = new PageText(document, config.text, url && withoutSecrets(url), options.mapped);
    const { encoding, hasReplacements } = decoded;
    const pageContext = { now: options.now, encoding, hasReplacements, pageNumber };
    status = options.textOnly
      ? judgeText(page, config, pageContext, findings)
      : judge(page, config, pageContext, gathered);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    status = error.status;
    findings.push(error.finding);
  }
  const content = page && { text: page.isRootMissing ? '' : copyString(page.text), fields: fieldsOf(trace) };
  const verdict = { status, findings: withoutAllowed(findings, config.allow) };
  return {
    result: resultOf(isStrict(contract, options) ? applyStrict(verdict) : verdict, meta, content),
    findings: verdict.findings,
    source,
    page,
    trace: options.textOnly ? undefined : trace,
    links: linksOf(config, gathered, pageNumber ?? 1, meta.encoding ?? 'utf-8'),
  };
}

/** Parses a decoded page in the contract's input format. Throws a `Refusal`. */
export function documentOf(
  { source, encoding }: Pick<DecodedPage, 'source' | 'encoding'>,
  { input, parser, text }: Config,
  options: Partial<ParseOptions> = {},
): Document {
  const { format, delimiter } = input;
  const document = parseAs(format, source, { parser, scripting: parsesWithScripting(text), delimiter, ...options });
  document.encoding = encoding;
  if (INPUT_FORMATS[format].isWebPage) assemble(document);
  // Parse a JSON body now, so that invalid JSON is refused here rather than by the first field that reads it.
  rootJsonOf(document);
  return document;
}

/** True if warnings count as errors. With `textOnly`, the contract's own `strict` is ignored like its other checks. */
export function isStrict({ config }: Contract, { strict, textOnly }: AnalyseOptions): boolean {
  return strict === true || (config.strict && !textOnly);
}

/** Builds the analysis of a page that never reached the pipeline, for example because its download failed. */
export function refusedAnalysis({ status, finding }: Refusal, contract: Contract, now: string): Analysis {
  const result = resultOf({ status, findings: [finding] }, emptyMeta(contract, now), undefined);
  return { result, findings: [finding], links: { followed: [], lists: [] } };
}

/** Returns the decoded page, which ranges refer to, or '' if the page cannot be decoded. */
export function decodedSource(input: Input, contract: Contract, checkContext: CheckContext): string {
  try {
    return decodeInput(input, contract, checkContext, emptyMeta(contract, checkContext.now)).source;
  } catch (error) {
    if (error instanceof Refusal) return '';
    throw error;
  }
}

function decodeInput(
  input: Input,
  { config }: Contract,
  { contentType }: CheckContext,
  meta: Meta,
): DecodedPage & { hasZeroByte: boolean } {
  const { hasZeroByte, ...fingerprint } = fingerprintOf(input);
  checkSize(fingerprint.bytes, config.input);
  Object.assign(meta, fingerprint);
  checkSignature(input);
  checkIsNotArchive(input);
  const charset = checkContentType(contentType, config.input);
  meta.encoding = typeof input === 'string' ? 'utf-8' : encodingOf(input, config.input, charset);
  const decoded =
    typeof input === 'string'
      ? {
          source: input.startsWith('\uFEFF') ? input.slice(1) : input,
          encoding: 'utf-8',
          hasReplacements: false,
          warnings: [],
        }
      : decode(input, meta.encoding, config.input);
  meta.encoding = decoded.encoding;
  checkIsText(decoded.source);
  checkFormat(decoded.source, config.input.format);
  const doubts = INPUT_FORMATS[config.input.format].isWebPage ? formatDoubts(decoded.source) : [];
  return { ...decoded, hasZeroByte, warnings: [...decoded.warnings, ...doubts] };
}

function emptyMeta(contract: Contract, now: string): Meta {
  const unknown = { sha256: null, bytes: null, encoding: null };
  return { ...unknown, contractSha256: contract.sha256, checkedAt: now, parser: null, version, runtime: RUNTIME };
}

function resultOf(
  { status, findings: all }: Pick<Result, 'status' | 'findings'>,
  meta: Meta,
  content: { text: string; fields: Fields } | undefined,
): Result {
  const findings = errorsFirst(all).map((each) => ({ ...withoutData(each), message: copyString(each.message) }));
  return { status, retryable: false, ...(passes(status) ? content : content && { partial: content }), findings, meta };
}
