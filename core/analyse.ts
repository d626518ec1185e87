// The one pipeline behind the preview, diagnostics, tests and the job: input -> parse -> text -> fields -> verdict.
import { version } from '../package.json';
import type { Contract } from './contract/contract';
import type { Config } from './contract/schema';
import { type Choice, withChoice } from './contract/variables';
import { rootJsonOf } from './fields/json';
import { type Links, linksOf } from './fields/links';
import { fieldsOf, type Trace } from './fields/trace';
import { assemble } from './parse/assemble/assemble';
import { checkContentType, checkIsText, checkSignature, checkSize } from './parse/input/accept';
import { decode, type Decoded, encodingOf } from './parse/input/decode';
import { fingerprintOf } from './parse/input/fingerprint';
import { checkFormat, checkIsNoArchive, formatDoubts } from './parse/input/formats';
import { INPUT_FORMATS, parseAs } from './parse/input-formats';
import type { ParseOptions, ParserChoice } from './parse/parse';
import type { Document } from './parse/tree';
import { Refusal } from './errors';
import { withoutAllowed, withoutData } from './findings/findings';
import { baseAddress } from './requests/address';
import { detached, errorsFirst, type Fields, type Finding, type Meta, type Result, strictly } from './result';
import { passes, type Status } from './status';
import { PageText } from './text/page-text';
import { parsesWithScripting } from './text/rules';
import { withoutSecrets } from './url';
import { type Gathered, judge, judgeText } from './verdict/judge';

const RUNTIME = `node ${process.versions.node.split('.', 2).join('.')}`;

export type Input = Uint8Array | string;

/** What a check is given beside the page and the contract. An expectation records it. */
export interface Given extends Choice {
  /** An ISO 8601 instant. The core has no clock. */
  now: string;
  /** Where the page came from. It takes the place of the contract's `url`. */
  url?: string;
  contentType?: string;
  /** Which of the pages that `next` joins this is, from 1. By default it is taken for the first. */
  pageNumber?: number;
}

export interface AnalyseOptions extends Given {
  parser?: ParserChoice;
  /** Every warning is an error, as under the contract's own `strict`. */
  strict?: boolean;
  /** Extract only: of the contract's checks, just a missing root and the doubts about the text fail. */
  textOnly?: boolean;
  /** The caller will ask for source ranges, so collect them on the first pass. */
  mapped?: boolean;
}

export interface Analysis {
  result: Result;
  /** This page's findings with their data, which those of `result` leave out. */
  findings: Finding[];
  /** The decoded page, which the findings' ranges refer to. */
  source?: string;
  page?: PageText;
  /** The top-level fields in contract order, also after a failure. Not with `textOnly`. */
  trace?: Trace[];
  /** The other pages that the contract wants. `result` is about this one alone. */
  links: Links;
}

/** Never throws for anything in `input`: every failure is a result. */
export function analyse(input: Input, contract: Contract, options: AnalyseOptions): Analysis {
  const { config } = withChoice(contract, options);
  const meta = emptyMeta(contract, options.now);
  const findings: Finding[] = [...contract.warnings];
  const trace: Trace[] = [];
  const gathered: Gathered = { findings, trace };
  const pageNumber = config.next && options.pageNumber;
  let source: string | undefined;
  let page: PageText | undefined;
  let status: Status;
  try {
    const decoded = read(input, contract, options, meta);
    source = decoded.source;
    findings.push(...decoded.warnings);
    const document = documentOf(decoded, config, {
      parser: options.parser ?? config.parser,
      mayHoldNul: decoded.hasZeroByte,
      onPath: (parser) => (meta.parser = parser),
    });
    const url = options.url ?? baseAddress(config, options.now);
    page = new PageText(document, config.text, url && withoutSecrets(url), options.mapped);
    const { encoding, hasReplacements } = decoded;
    const circumstances = { now: options.now, encoding, hasReplacements, pageNumber };
    status = options.textOnly
      ? judgeText(page, config, circumstances, findings)
      : judge(page, config, circumstances, gathered);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    status = error.status;
    findings.push(error.finding);
  }
  const content = page && { text: page.isRootMissing ? '' : detached(page.text), fields: fieldsOf(trace) };
  const verdict = { status, findings: withoutAllowed(findings, config.allow) };
  return {
    result: resultOf(isStrict(contract, options) ? strictly(verdict) : verdict, meta, content),
    findings: verdict.findings,
    source,
    page,
    trace: options.textOnly ? undefined : trace,
    links: linksOf(config, gathered, pageNumber ?? 1, meta.encoding ?? 'utf-8'),
  };
}

/** The tree of a decoded page, in the contract's format. Throws a `Refusal`. */
export function documentOf(
  { source, encoding }: Pick<Decoded, 'source' | 'encoding'>,
  { input, parser, text }: Config,
  options: Partial<ParseOptions> = {},
): Document {
  const { format, delimiter } = input;
  const document = parseAs(format, source, { parser, scripting: parsesWithScripting(text), delimiter, ...options });
  document.encoding = encoding;
  if (INPUT_FORMATS[format].isWebPage) assemble(document);
  // A body that is no JSON is refused here, and not by the first field that reads it.
  rootJsonOf(document);
  return document;
}

/** Extracting alone is not held to the contract's own `strict`, as it is to none of its checks. */
export function isStrict({ config }: Contract, { strict, textOnly }: AnalyseOptions): boolean {
  return strict === true || (config.strict && !textOnly);
}

/** For a page that never reached the pipeline, such as one that could not be fetched. */
export function refusedAnalysis({ status, finding }: Refusal, contract: Contract, now: string): Analysis {
  const result = resultOf({ status, findings: [finding] }, emptyMeta(contract, now), undefined);
  return { result, findings: [finding], links: { followed: [], lists: [] } };
}

/** The text that a page's ranges refer to. Empty if it cannot be decoded. */
export function decodedSource(input: Input, contract: Contract, given: Given): string {
  try {
    return read(input, contract, given, emptyMeta(contract, given.now)).source;
  } catch (error) {
    if (error instanceof Refusal) return '';
    throw error;
  }
}

function read(
  input: Input,
  { config }: Contract,
  { contentType }: Given,
  meta: Meta,
): Decoded & { hasZeroByte: boolean } {
  const { hasZeroByte, ...fingerprint } = fingerprintOf(input);
  checkSize(fingerprint.bytes, config.input);
  Object.assign(meta, fingerprint);
  checkSignature(input);
  checkIsNoArchive(input);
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
  const findings = errorsFirst(all).map((each) => ({ ...withoutData(each), message: detached(each.message) }));
  return { status, retryable: false, ...(passes(status) ? content : content && { partial: content }), findings, meta };
}
