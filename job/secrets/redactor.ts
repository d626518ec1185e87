// Replaces secrets in a server's response with placeholders before anything else reads it, so that no result, message
// or file can contain a secret. The page is then analysed with and without the secrets, to report what redaction
// changed.
import { type Analysis, analyse, type CheckContext } from '../../core/analyse';
import { allLinkedContracts, type Contract } from '../../core/contract/contract';
import { type Rule, valuesOf } from '../../core/contract/plan';
import { literalTexts } from '../../core/contract/request-plan';
import { parsePath } from '../../core/contract/rule-path';
import { attempt } from '../../core/errors';
import { finding, withoutAllowed } from '../../core/findings/findings';
import { checkContentType } from '../../core/parse/input/accept';
import { encodingOf } from '../../core/parse/input/decode';
import { contentOf, type Finding } from '../../core/result';
import { REDACTED, secrecyOf } from '../../core/url';
import type { DownloadFailure, PageBytes } from '../page-bytes';
import type { Secret } from './find';
import { occurrencesOf } from './spellings';
import { VARIABLE } from './variables';

/** Redacts the pages of one run of a contract. */
export class Redactor {
  /** Text that is not secret, because the user wrote it in the contract or it is the site's host name. */
  private readonly publicText: string;
  /** Maps each secret's value to its placeholder. */
  private readonly placeholders = new Map<string, string>();
  /** How many different values each name has had. It is used to number the placeholders. */
  private readonly counts = new Map<string, number>();

  constructor(
    contract?: Contract,
    address = '',
    private readonly now = new Date().toISOString(),
  ) {
    const contracts = contract ? [contract, ...allLinkedContracts(contract).map((file) => file.contract)] : [];
    // A password stays secret even if the contract has it as a literal.
    const isPublic = ({ rule }: Rule): boolean =>
      !/^(?:request|next)\.(?:form|json|submit)\b/.test(rule) ||
      (!rule.includes('.submit.') &&
        secrecyOf(String(parsePath(rule).findLast((key) => typeof key === 'string'))) !== 'secret');
    const written = contracts.flatMap(({ config }) => valuesOf(literalTexts(config).filter(isPublic)));
    this.publicText = [...written, attempt(() => new URL(address).host)].join(' ').replace(VARIABLE, ' ');
  }

  redactPage(
    original: Uint8Array,
    known: Omit<CheckContext, 'now'>,
    secrets: readonly Secret[],
    contract: Contract,
  ): PageBytes {
    const bytes = this.redactBytes(original, secrets, contract, known.contentType);
    const url = known.url && this.redactText(known.url, secrets);
    const checkContext = { url, contentType: known.contentType && this.redactText(known.contentType, secrets) };
    if (bytes === original && url === known.url) return { bytes, checkContext, warnings: [] };
    const options = { ...known, now: this.now };
    const [before, after] = [
      analyse(original, contract, options),
      analyse(bytes, contract, { ...options, ...checkContext }),
    ];
    return {
      bytes,
      checkContext,
      warnings: withoutAllowed(this.findingsForChanges(before, after, secrets), contract.config.allow),
    };
  }

  redactFailure(failure: DownloadFailure, secrets: readonly Secret[], contract: Contract): DownloadFailure {
    const { body } = failure.details;
    const data = Object.entries(failure.data).map(([key, value]) => [
      key,
      typeof value === 'string' && ['origin', 'coding', 'address'].includes(key)
        ? this.redactText(value, secrets)
        : value,
    ]);
    return failure.with(Object.fromEntries(data) as object, body && this.redactBytes(body, secrets, contract));
  }

  hasRedacted(value: string): boolean {
    return this.placeholders.has(value);
  }

  /**
   * Replaces the secrets in a text. If the text is really bytes decoded as Latin-1, `encoding` is their true encoding.
   */
  redactText(text: string, secrets: readonly Secret[], encoding = 'utf-8'): string {
    const matches = secrets.flatMap((secret) => {
      const isPublished = !secret.isCertain && !occurrencesOf(secret, this.publicText, encoding).next().done;
      return isPublished ? [] : Array.from(occurrencesOf(secret, text, encoding), (range) => ({ secret, ...range }));
    });
    let redacted = '';
    let copied = 0;
    for (const { secret, start, end } of matches.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
      // Keep any tags that were inside the secret, so that the page keeps its structure.
      const tags = secret.value.includes('<') ? [] : (text.slice(start, end).match(/<[^<>]*>/g) ?? []);
      if (start >= copied) redacted += text.slice(copied, start) + this.placeholderOf(secret) + tags.join('');
      copied = Math.max(copied, end);
    }
    return redacted + text.slice(copied);
  }

  /** Replaces the secrets in a body. Returns the original array if it contains no secret. */
  private redactBytes(
    original: Uint8Array,
    secrets: readonly Secret[],
    { config }: Contract,
    contentType?: string,
  ): Uint8Array {
    if (secrets.length === 0) return original;
    const charset = attempt(() => checkContentType(contentType, config.input));
    const encoding = encodingOf(original, config.input, charset);
    const distinct = secrets.filter(
      (secret, index) => secrets.findIndex(({ value }) => value === secret.value) === index,
    );
    const redact = (bytes: Buffer, view: 'latin1' | 'utf16le'): Buffer =>
      Buffer.from(this.redactText(bytes.toString(view), distinct, encoding), view);
    let bytes = redact(Buffer.from(original), 'latin1');
    // Try UTF-16 in both byte orders, because an error page may be saved without its encoding being known.
    if (bytes.includes(0)) {
      const oddByte = bytes.subarray(bytes.length - (bytes.length % 2));
      bytes = Buffer.concat([redact(redact(bytes, 'utf16le').swap16(), 'utf16le').swap16(), oddByte]);
    }
    return bytes.equals(original) ? original : bytes;
  }

  /**
   * Reports how redaction changed the result. Replacing a secret that `isCertain` with its placeholder leaves the
   * result correct. Any other difference may have corrupted a value.
   */
  private findingsForChanges(before: Analysis, after: Analysis, secrets: readonly Secret[]): Finding[] {
    const [real, shown] = [contentOf(before.result), contentOf(after.result)];
    const certain = secrets.filter(({ isCertain, value }) => isCertain && this.hasRedacted(value));
    const differs = (value: unknown, redacted: unknown): boolean => {
      if (value === redacted) return false;
      if (typeof value === 'string') return this.redactText(value, certain) !== redacted;
      if (!(value && redacted && typeof value === 'object' && typeof redacted === 'object')) return true;
      const [parts, others] = [Object.values(value), Object.values(redacted)];
      return parts.length !== others.length || parts.some((part, index) => differs(part, others[index]));
    };
    const names = Object.keys(real.fields);
    const field = names.find((name) => differs(real.fields[name], shown.fields[name]));
    const isCorrupted =
      field !== undefined ||
      (names.length === 0 && differs(real.text, shown.text)) ||
      before.result.status !== after.result.status ||
      linkCountOf(before) !== linkCountOf(after);
    const content = JSON.stringify(shown);
    const used = [...new Set(secrets.flatMap(({ value }) => this.placeholders.get(value) ?? []))];
    const visible = used.filter((placeholder) => content.includes(placeholder));
    const data = { placeholders: visible[0] ? visible : used };
    if (isCorrupted) return [finding('secret-in-value', data, { path: field, rule: field && `fields.${field}` })];
    return content === JSON.stringify(real) ? [] : [finding('secret-hidden', data)];
  }

  /**
   * Returns a secret's placeholder. It depends on the name and not the value, so a new session does not count as a
   * change. Different values get different placeholders, so links that differ only in a secret stay distinct.
   */
  private placeholderOf({ name, value }: Secret): string {
    if (!this.placeholders.has(value)) {
      const word = name.replace(/\W/g, '_');
      const count = (this.counts.get(word) ?? 0) + 1;
      this.counts.set(word, count);
      this.placeholders.set(value, `${REDACTED}_${word}_${count > 1 ? `${count}_` : ''}`);
    }
    return this.placeholders.get(value)!;
  }
}

function linkCountOf({ links: { next, followed } }: Analysis): number {
  return followed.length + (next ? 1 : 0);
}
