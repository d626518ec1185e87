// Takes private data out of a page, as far as the contract still gives the same.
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

export interface Sanitized {
  /** Bytes in the page's own encoding, or a string if the page was one. */
  input: Input;
  /** With ranges in the original page. */
  removed: PrivateItem[];
  /** What the verdict or a field depends on, with ranges in the original page. */
  kept: PrivateItem[];
}

interface SanitizeOptions {
  spared?: readonly PrivateKind[];
  /** The placeholders' numbers by value. The pages of one run share them, so that their keys and links stay apart. */
  numbers?: Map<string, number>;
}

/** With ranges in the decoded page. */
export function findPrivate(contract: Contract, page: Page): PrivateItem[] {
  const analysis = analysePage(page, contract);
  const { text } = pageSourceOf(page.input, analysis);
  return isBinary(analysis.result)
    ? []
    : findRemovable(text, analysis.page?.document).map((item) => privateItemOf(item, text));
}

/** Takes out all the private data that can go without a change to the verdict, or to fields but for placeholders. */
export function sanitize(
  contract: Contract,
  page: Page,
  onProgress?: OnProgress,
  { spared = [], numbers = new Map() }: SanitizeOptions = {},
): Sanitized {
  const analysis = analysePage(page, contract);
  // Its encoded parts would keep whatever they hold.
  const archive = analysis.result.findings.find(({ code }) => code === 'web-archive');
  if (archive) throw new UserError(`This cannot be sanitized. ${archive.message}`);
  const source = pageSourceOf(page.input, analysis);
  const items = isBinary(analysis.result) ? [] : findRemovable(source.text, analysis.page?.document);
  const edits = editsOf(
    items.flatMap((item) => [item, ...(item.parts ?? [])]),
    numbers,
  );
  const replaced = replacedValues(edits, source.text);
  const wanted = blankedOutputOf(analysis, replaced);
  const budget = new Budget(Math.max(60_000_000, 60 * source.text.length));
  let input = page.input;
  let removed: RemovableItem[] = [];
  // What a contract needs tends to be of one kind, which halving then finds sooner.
  const byKind = items
    .filter(({ kind }) => !spared.includes(kind))
    .toSorted((a, b) => Number(a.kind > b.kind) - Number(a.kind < b.kind));
  reduce(byKind, {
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
      if (blankedOutputOf(analyse(candidate, contract, page.given), replaced) !== wanted) return false;
      [input, removed] = [candidate, all];
      return true;
    },
  });
  const gone = new Set(removed);
  const goneOf = (item: RemovableItem): RemovableItem[] =>
    [item, ...(item.parts ?? [])].filter((part) => gone.has(part));
  return {
    input,
    removed: items.flatMap(goneOf).map((item) => privateItemOf(item, source.text)),
    kept: items.filter((item) => goneOf(item).length === 0).map((item) => privateItemOf(item, source.text)),
  };
}

function isBinary({ findings }: Result): boolean {
  return findings.some(({ code }) => code === 'binary-input');
}

/** Equal values get equal placeholders, however each is written. */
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

/** Values and their placeholders. Alone in a field, they lack the name or label that they were found by. */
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

/** The verdict, the fields and the link to the next page, with private data blanked, placeholders too. */
function blankedOutputOf({ result, links }: Analysis, replaced: ReadonlySet<string>): string {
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
