import { html } from 'parse5';
import { ancestorsOf, descendantsOf, type Document, type Element } from '../../core/parse/tree';
import { matcherFor } from '../../core/select/compile';

export interface SelectorSearch {
  /** Records: the selector is for use inside each of these, so only what they hold counts. */
  scopes?: readonly Element[];
  /** Whether the selector may also match this element. */
  tolerates?: (element: Element) => boolean;
}

/** What a selector has to match, and must not. Quick to ask about hundreds of candidates. */
export class Goal {
  /** The record that each element is in. Empty when the whole document is searched. */
  readonly scopeOf = new Map<Element, Element>();
  private readonly others: readonly Element[];
  /** The unwanted matches of each last step: no others can match a selector that ends in it. */
  private readonly rivals = new Map<string, Element[]>();

  constructor(
    private readonly document: Document,
    readonly targets: readonly Element[],
    private readonly search: SelectorSearch,
  ) {
    for (const scope of search.scopes ?? []) {
      for (const element of [scope, ...descendantsOf(scope)]) this.scopeOf.set(element, scope);
    }
    this.others = search.scopes ? [...this.scopeOf.keys()] : document.elements;
  }

  /** From the parent outward, up to the record and without it. */
  ancestorsInScope(element: Element): Element[] {
    const scope = this.scopeOf.get(element);
    const ancestors = ancestorsOf(element);
    return scope ? ancestors.slice(0, Math.max(0, ancestors.indexOf(scope))) : ancestors;
  }

  matcher(selector: string): (element: Element) => boolean {
    const matches = matcherFor(selector, this.document.mode === html.DOCUMENT_MODE.QUIRKS);
    return (element) => matches(element, this.scopeOf.get(element));
  }

  covers(selector: string): boolean {
    return this.targets.every(this.matcher(selector));
  }

  isMet(selector: string, lastStep: string): boolean {
    const rivals = this.rivalsOf(lastStep);
    const index = rivals.findIndex(this.matcher(selector));
    // The rival that spoilt this candidate is the likeliest to spoil the next.
    if (index > 0) [rivals[0], rivals[index]] = [rivals[index]!, rivals[0]!];
    return index < 0 && this.covers(selector);
  }

  private rivalsOf(step: string): Element[] {
    if (!this.rivals.has(step)) {
      const wanted = new Set(this.targets);
      const matches = this.others.filter(this.matcher(step));
      this.rivals.set(
        step,
        matches.filter((element) => !wanted.has(element) && !this.search.tolerates?.(element)),
      );
    }
    return this.rivals.get(step)!;
  }
}
