// Removes as much private data from a page as is possible without changing the contract's result.
import { analyse, type Analysis, type Input } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import type { Edit } from '../../core/contract/contract-error';
import { contentOf, type Result } from '../../core/result';
import { UserError } from '../../core/errors';
import { editPage, pageSourceOf } from '../page-source';
import { analysePage, type OnProgress, type Page, verdictKeyOf } from '../pages';
import { Budget, reduce } from '../reduce';
import { findRemovable, type PrivateItem, privateItemOf, type PrivateKind, type RemovableItem } from './find';
import { findByPattern } from './patterns';

export interface SanitizeResult {
  /** The sanitized page, as bytes in its own encoding, or as a string if the input was a string. */
  input: Input;
  /** The removed items. Their ranges refer to the original page. */
  removed: PrivateItem[];
  /** The items that remain, because the status or a field depends on them. Their ranges refer to the original page. */
  kept: PrivateItem[];
}

interface SanitizeOptions {
  keptKinds?: readonly PrivateKind[];
  /**
   * Maps each private value to its placeholder's number. The pages of a run share the map, so that different keys and
   * links stay different.
   */
  numbers?: Map<string, number>;
}

/** Returns the page's private items. Their ranges refer to the decoded page. */
export function findPrivate(contract: Contract, page: Page): PrivateItem[] {
  const analysis = analysePage(page, contract);
  const { text } = pageSourceOf(page.input, analysis);
  return isBinary(analysis.result)
    ? []
    : findRemovable(text, analysis.page?.document).map((item) => privateItemOf(item, text));
}

/**
 * Removes all private data that can go without changing the status, the errors or the fields. A field's private value
 * may become a placeholder.
 */
export function sanitize(
  contract: Contract,
  page: Page,
  onProgress?: OnProgress,
  { keptKinds = [], numbers = new Map() }: SanitizeOptions = {},
): SanitizeResult {
  const analysis = analysePage(page, contract);
  // Private data in an archive's encoded parts would not be found.
  const archive = analysis.result.findings.find(({ code }) => code === 'web-archive');
  if (archive) throw new UserError(`This cannot be sanitized. ${archive.message}`);
  const source = pageSourceOf(page.input, analysis);
  const items = isBinary(analysis.result) ? [] : findRemovable(source.text, analysis.page?.document);
  const edits = editsOf(
    items.flatMap((item) => [item, ...(item.parts ?? [])]),
    numbers,
  );
  const replaced = replacedValues(edits, source.text);
  const wanted = redactedResultKeyOf(analysis, replaced);
  const budget = new Budget(Math.max(60_000_000, 60 * source.text.length));
  let input = page.input;
  let removed: RemovableItem[] = [];
  // The items that a contract needs tend to be of one kind, so sorting by kind lets the bisection find them sooner.
  const byKind = items
    .filter(({ kind }) => !keptKinds.includes(kind))
    .toSorted((a, b) => Number(a.kind > b.kind) - Number(a.kind < b.kind));
  const isComplete = reduce(byKind, {
    budget,
    onProgress,
    partsOf: ({ parts = [] }) => parts,
    tryWithout(chunk) {
      const all = [...removed, ...chunk];
      const candidate = source.encode(
        editPage(
          source.text,
          all.flatMap((item) => edits.get(item)!),
        ),
      );
      budget.spend(candidate.length);
      if (redactedResultKeyOf(analyse(candidate, contract, page.checkContext), replaced) !== wanted) return false;
      [input, removed] = [candidate, all];
      return true;
    },
  });
  // Items that were never tried would stay in the page, although the contract may not need them.
  if (!isComplete) {
    throw new UserError(
      'This cannot be sanitized: the contract depends on too many private items to test each of them. Save a page with fewer records.',
    );
  }
  const removedSet = new Set(removed);
  const removedPartsOf = (item: RemovableItem): RemovableItem[] =>
    [item, ...(item.parts ?? [])].filter((part) => removedSet.has(part));
  return {
    input,
    removed: items.flatMap(removedPartsOf).map((item) => privateItemOf(item, source.text)),
    kept: items.filter((item) => removedPartsOf(item).length === 0).map((item) => privateItemOf(item, source.text)),
  };
}

function isBinary({ findings }: Result): boolean {
  return findings.some(({ code }) => code === 'binary-input');
}

/** Returns each item's edits. Equal values get the same placeholder, however each is escaped. */
function editsOf(items: readonly RemovableItem[], numbers: Map<string, number>): Map<RemovableItem, Edit[]> {
  const numberOf = ({ kind, value }: RemovableItem): number => {
    if (!hasPlaceholder(kind)) return 0;
    if (!numbers.has(value)) numbers.set(value, numbers.size + 1);
    return numbers.get(value)!;
  };
  return new Map(items.map((item) => [item, item.replace(numberOf(item))]));
}

function hasPlaceholder(kind: PrivateKind): boolean {
  return kind === 'token' || kind === 'email' || kind === 'phone';
}

/**
 * Returns the private values and their placeholders. Patterns cannot find them again in a field's value, which lacks
 * the name or label that identified them in the page.
 */
function replacedValues(edits: ReadonlyMap<RemovableItem, Edit[]>, source: string): Set<string> {
  const values = [...edits].flatMap(([{ kind, range, value }, own]) => {
    if (!hasPlaceholder(kind)) return [];
    const written = source.slice(range.start, range.end);
    const shifted = own.map(({ range: { start, end }, text }) => ({
      range: { start: start - range.start, end: end - range.start },
      text,
    }));
    return [value, written, editPage(written, shifted)];
  });
  return new Set(values);
}

/**
 * Returns a string to compare results by: the status, errors, fields and next link, without private data or
 * placeholders.
 */
function redactedResultKeyOf({ result, links }: Analysis, replaced: ReadonlySet<string>): string {
  const blank = (text: string): string =>
    replaced.has(text)
      ? ''
      : editPage(
          text,
          findByPattern(text).map(({ range }) => ({ range, text: '' })),
        );
  const fields = JSON.stringify([contentOf(result).fields, links.next?.address], (_, value: unknown) =>
    typeof value === 'string' ? blank(value) : value,
  );
  return `${verdictKeyOf(result)}\n${fields}`;
}
