import { analyse, type Input } from '../../core/analyse';
import type { Contract } from '../../core/contract/contract';
import { contentOf, type Result } from '../../core/result';
import { editPage, sourceOf } from '../page-source';
import { analysePage, type OnProgress, type Page, verdictOf } from '../pages';
import { Budget, reduce } from '../reduce';
import { type PrivateItem, type PrivateKind, privateItemsIn } from './find';
import { findSpelt, placeholderFor } from './patterns';

export interface Sanitized {
  /** Bytes in the page's own encoding, or a string if the page was one. */
  input: Input;
  /** With ranges in the original page. */
  removed: PrivateItem[];
  /** What the verdict or a field depends on, with ranges in the original page. */
  kept: PrivateItem[];
}

/** With ranges in the decoded page. */
export function findPrivate(contract: Contract, page: Page): PrivateItem[] {
  const analysis = analysePage(page, contract);
  return isBinary(analysis.result) ? [] : privateItemsIn(sourceOf(page.input, analysis).text);
}

/** Takes out all the private data that can go without a change to the verdict, or to fields but for placeholders. */
export function sanitize(
  contract: Contract,
  page: Page,
  onProgress?: OnProgress,
  spared: readonly PrivateKind[] = [],
): Sanitized {
  const analysis = analysePage(page, contract);
  const source = sourceOf(page.input, analysis);
  const items = isBinary(analysis.result) ? [] : privateItemsIn(source.text);
  const replacements = replacementsOf(items, source.text);
  const wanted = essenceOf(analysis.result);
  const budget = new Budget(source.text.length);
  let input = page.input;
  let removed: PrivateItem[] = [];
  // What a contract needs tends to be of one kind, which halving then finds sooner.
  const byKind = items
    .filter(({ kind }) => !spared.includes(kind))
    .toSorted((a, b) => Number(a.kind > b.kind) - Number(a.kind < b.kind));
  reduce(byKind, {
    budget,
    onProgress,
    tryWithout(chunk) {
      const all = [...removed, ...chunk];
      const edits = all.map((item) => ({ range: item.range, text: replacements.get(item)! }));
      const candidate = source.encode(editPage(source.text, edits));
      budget.spend(candidate.length);
      if (essenceOf(analyse(candidate, contract, page.given).result) !== wanted) return false;
      [input, removed] = [candidate, all];
      return true;
    },
  });
  const gone = new Set(removed);
  return { input, removed: items.filter((item) => gone.has(item)), kept: items.filter((item) => !gone.has(item)) };
}

function isBinary({ findings }: Result): boolean {
  return findings.some(({ code }) => code === 'binary-input');
}

function replacementsOf(items: readonly PrivateItem[], source: string): Map<PrivateItem, string> {
  const numbers = new Map<string, number>();
  const replacementOf = ({ kind, range }: PrivateItem): string => {
    if (kind === 'comment') return '';
    // An unquoted attribute with no value would take the next one for its own.
    if (kind === 'form-value' || kind === 'script' || kind === 'frame')
      return source[range.start - 1] === '=' ? '""' : '';
    const original = source.slice(range.start, range.end);
    if (!numbers.has(original)) numbers.set(original, numbers.size + 1);
    return placeholderFor(kind, original, numbers.get(original)!);
  };
  return new Map(items.map((item) => [item, replacementOf(item)]));
}

/** The verdict and the fields, with whatever is spelt like private data blanked, placeholders too. */
function essenceOf(result: Result): string {
  const blank = (text: string): string =>
    editPage(
      text,
      findSpelt(text).map(({ range }) => ({ range, text: '' })),
    );
  const fields = JSON.stringify(contentOf(result).fields, (_, value: unknown) =>
    typeof value === 'string' ? blank(value) : value,
  );
  return `${verdictOf(result)}\n${fields}`;
}
