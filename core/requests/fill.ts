// Fills in the placeholders in a contract's strings. The sandbox evaluates `{{ … }}`. `${NAME}` is replaced only in the
// contract's literal text. The output of either is never scanned for the other.
import { piecesOf, wholeExpressionOf } from '../contract/request-plan';
import type { WrittenBody } from '../contract/plan';
import { entriesOf, formatPath, parsePath } from '../contract/rule-path';
import { Refusal } from '../errors';
import { evaluate } from '../expressions/evaluate';
import type { Expression } from '../expressions/syntax';
import { type DataOf, finding } from '../findings/findings';
import type { Range } from '../range';
import type { Fields, FieldValue } from '../result';
import { REDACTED, resolveUrl, secrecyOf } from '../url';
import type { Headers, RequestContext, RequestInput } from './request';

/** The characters that Node allows in a header value. */
const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;
const DOT_SEGMENT = /(?:^|[/\\]|%2f|%5c)(?:\.|%2e){1,2}(?:$|[/\\;]|%2f|%5c|%3b)/i;
const DUMMY_BASE_URL = 'https://base.invalid/';

/** A request body with its placeholders filled in. */
export interface Body {
  form?: Record<string, string[]>;
  json?: FieldValue;
}

export class PlaceholderFiller {
  readonly inputs: RequestInput[] = [];
  /** True once an expression that uses `paging` has returned null, as a cursor does on the last page. */
  isPastLastPage = false;

  /** `paging` contains the variables that change from page to page, such as `page` and `top`. */
  constructor(
    private readonly vars: Fields,
    private readonly context: RequestContext,
    private readonly paging: Fields = {},
  ) {}

  get isPublic(): boolean {
    return this.context.fill === undefined;
  }

  text(written: string, rule: string): string {
    return piecesOf(written)
      .map((piece) => this.fillPiece(piece, rule))
      .join('');
  }

  /** Like `text`, but a string that is a single expression may return a list of texts. */
  texts(written: string, rule: string): string[] {
    const wholeExpression = wholeExpressionOf(written);
    if (!wholeExpression) return [this.text(written, rule)];
    return [this.evaluate(wholeExpression, rule)].flat().map((value) => this.scalarText(value, wholeExpression, rule));
  }

  /** Fills in a URL. Only an expression that makes up the whole string may return several URLs or choose the host. */
  addresses(written: string, rule: string): string[] {
    const addresses = wholeExpressionOf(written) ? this.texts(written, rule) : [this.address(written, rule)];
    for (const value of addresses) this.inputs.push({ name: rule, value, isSecret: false });
    return addresses;
  }

  headers(written: Record<string, string>): Headers {
    const entries = Object.entries(written).map(([name, text]): [string, string] => {
      const rule = formatPath(['request', 'headers', name]);
      const pieces = piecesOf(text).map((piece) => {
        const value = this.fillPiece(piece, rule);
        // Only expression results are checked here. An invalid character in literal text or in a secret is a usage
        // error, which the download session reports.
        if (typeof piece !== 'string' && !HEADER_VALUE.test(value)) throw invalidRequest({ cause: 'header' }, rule);
        return value;
      });
      return [name.toLowerCase(), pieces.join('')];
    });
    return Object.fromEntries(entries);
  }

  body({ form, json }: WrittenBody, rule: string): Body {
    if (json !== undefined) return { json: this.json(json, `${rule}.json`, '') };
    const entries = Object.entries(form ?? {}).map(([name, written]): [string, string[]] => [
      name,
      entriesOf(written, childRule(`${rule}.form`, name)).flatMap((entry) =>
        this.texts(entry.value, entry.rule).map((value) => this.recordInput(name, value, this.isSecretName(name))),
      ),
    ]);
    return { form: form && Object.fromEntries(entries) };
  }

  /** Records a value in `inputs`, and returns the value to send. A secret is redacted if the request is public. */
  recordInput(name: string, value: string, isSecret: boolean): string {
    this.inputs.push({ name, value, isSecret });
    return isSecret && this.isPublic ? REDACTED : value;
  }

  /** True if a parameter's name suggests a secret. In a request for the next page, a `token` is a cursor instead. */
  private isSecretName(name: string): boolean {
    return !('top' in this.paging) && secrecyOf(name) === 'secret';
  }

  private json(written: FieldValue, rule: string, name: string): FieldValue {
    if (Array.isArray(written)) return written.map((item, index) => this.json(item, childRule(rule, index), name));
    if (typeof written === 'object' && written !== null) {
      const members = Object.entries(written).map(([key, item]) => [key, this.json(item, childRule(rule, key), key)]);
      return Object.fromEntries(members) as Fields;
    }
    const wholeExpression = typeof written === 'string' ? wholeExpressionOf(written) : undefined;
    const value = wholeExpression
      ? this.evaluate(wholeExpression, rule)
      : typeof written === 'string'
        ? this.text(written, rule)
        : written;
    if (value === null || typeof value === 'boolean') return value;
    const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
    return this.recordInput(name, text, this.isSecretName(name)) === text ? value : REDACTED;
  }

  private address(written: string, rule: string): string {
    let address = '';
    let addressWithDummies = '';
    const expressionRanges: Range[] = [];
    for (const piece of piecesOf(written)) {
      const text = this.fillPiece(piece, rule, (value) => encodeURIComponent(value.toWellFormed()));
      if (typeof piece !== 'string')
        expressionRanges.push({ start: address.length, end: address.length + text.length });
      address += text;
      addressWithDummies += typeof piece === 'string' ? text : '0';
    }
    if (this.isPastLastPage) return address;
    for (const { 0: segment, index } of address.split(/[?#]/, 1)[0]!.matchAll(/[^/\\]+/g)) {
      const isComputed = expressionRanges.some(({ start, end }) => start <= index + segment.length && end >= index);
      if (isComputed && DOT_SEGMENT.test(segment)) throw invalidRequest({ cause: 'path' }, rule);
    }
    // In a relative URL, an empty value can leave two slashes at the start, which would change the host.
    if (originOf(address) !== originOf(addressWithDummies)) throw invalidRequest({ cause: 'host' }, rule);
    return address;
  }

  private fillPiece(piece: string | Expression, rule: string, encode = (value: string): string => value): string {
    if (typeof piece === 'string') return this.context.fill?.(piece, rule, encode) ?? piece;
    return encode(this.scalarText(this.evaluate(piece, rule), piece, rule));
  }

  private evaluate(expression: Expression, rule: string): FieldValue {
    const shared = { ...this.vars, ...this.paging };
    const evaluation = evaluate(expression, { now: this.context.now, shared, rule });
    if ('problem' in evaluation) throw invalidRequest({ code: expression.code, problem: evaluation.problem }, rule);
    const isPaging = 'top' in this.paging && expression.names.some(({ name }) => Object.hasOwn(this.paging, name));
    if (isPaging && evaluation.value === null) this.isPastLastPage = true;
    return evaluation.value;
  }

  private scalarText(value: FieldValue, { code }: Expression, rule: string): string {
    if (typeof value !== 'object') return String(value);
    if (value === null && this.isPastLastPage) return '';
    const problem =
      value === null
        ? "gives null, where a text or number is needed. If that may be, give it a default: ?? ''"
        : `gives ${Array.isArray(value) ? 'a list' : 'an object'}, where a text or number is needed. Use .join(',') or JSON.stringify(…)`;
    throw invalidRequest({ code, problem }, rule);
  }
}

export function invalidRequest(data: DataOf<'invalid-request'>, rule: string): Refusal {
  return new Refusal(finding('invalid-request', data, { rule, path: rule }));
}

export function childRule(rule: string, key: string | number): string {
  return formatPath([...parsePath(rule), key]);
}

function originOf(address: string): string | undefined {
  const resolved = resolveUrl(address, DUMMY_BASE_URL);
  return resolved && new URL(resolved).origin;
}
