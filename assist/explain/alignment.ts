// Which content of one page is which of another. Heckel's method: pair what is unique on both, then spread outward.
import { allFields, attributesReadBy } from '../../core/contract/plan';
import type { Config } from '../../core/contract/schema';
import { type Element, parentOf } from '../../core/parse/tree';
import type { PageText } from '../../core/text/page-text';
import { resemblance } from './likeness';
import { Leaves } from './leaves';

const MIN_OVERLAP = 0.6;

/** One page, with each leaf's partner on the other. */
export class Side {
  /** The index on the other page, or -1. */
  readonly partners: Int32Array;
  /** 1 if the partner has the same content; 0 if it only stands in the same place. */
  readonly isSame: Uint8Array;
  /** 1 if this content occurs once on each page, so that the pair is beyond doubt. */
  readonly isUnique: Uint8Array;
  other!: Side;

  constructor(readonly leaves: Leaves) {
    this.partners = new Int32Array(leaves.all.length).fill(-1);
    this.isSame = new Uint8Array(leaves.all.length);
    this.isUnique = new Uint8Array(leaves.all.length);
  }

  /** The share of these leaves' characters that the other page has too. */
  shareKept(indexes: readonly number[]): number {
    const lengthOf = (some: readonly number[]): number =>
      some.reduce((sum, index) => sum + this.leaves.all[index]!.key.length, 0);
    return lengthOf(indexes.filter((index) => this.isSame[index])) / (lengthOf(indexes) || 1);
  }

  shareOf(element: Element): number {
    return this.shareKept(this.leaves.indexesIn(element));
  }

  /** The elements of the other page that hold what this one holds: one, and its wrappers. The most alike is first. */
  counterpartsOf(element: Element): Element[] {
    const own = this.leaves.indexesIn(element).filter((index) => this.partners[index]! >= 0);
    const same = own.filter((index) => this.isSame[index]);
    const wanted = (same.length > 0 ? same : own).map((index) => this.partners[index]!).toSorted((a, b) => a - b);
    if (wanted.length === 0) return [];
    const { other } = this;
    const isWanted = new Set(wanted);
    const middle = wanted[wanted.length >> 1]!;
    let [from, to, common, foreign, bestScore] = [middle, middle, 0, 0, MIN_OVERLAP];
    let best: Element[] = [];
    const count = (index: number): void => {
      if (isWanted.has(index)) common++;
      else foreign += other.isSame[index]!;
    };
    let holder: Element | undefined = other.leaves.holderOf(middle);
    for (; holder && foreign <= 2 * wanted.length; holder = parentOf(holder)) {
      const { start, end } = other.leaves.spanOf(holder);
      // A holder that is far too large is not worth counting through.
      if (end - start > 1000 + 20 * own.length) break;
      if (/^(?:body|html)$/.test(holder.name) && !/^(?:body|html)$/.test(element.name)) break;
      while (from > start) count(--from);
      while (to < end) count(to++);
      const score = (2 * common) / (wanted.length + common + foreign);
      if (score > bestScore) [best, bestScore] = [[], score];
      if (score === bestScore) best.push(holder);
    }
    const scores = new Map(best.map((candidate) => [candidate, resemblance(element, candidate)]));
    return best.toSorted((a, b) => scores.get(b)! - scores.get(a)!);
  }
}

/** The side of `oldPage`; its `other` is that of `page`. */
export function alignPages(oldPage: PageText, page: PageText, { fields }: Config): Side {
  const attributes = allFields(fields).flatMap(attributesReadBy);
  const [before, after] = [new Leaves(oldPage, attributes), new Leaves(page, attributes)];
  const [old, now] = [new Side(before), new Side(after)];
  [old.other, now.other] = [now, old];
  const pair = (from: number, to: number, isSame: number): void => {
    [old.partners[from], now.partners[to]] = [to, from];
    old.isSame[from] = now.isSame[to] = isSame;
  };
  const spread = (from: number, to: number, step: number): void => {
    for (; old.partners[from] === -1 && now.partners[to] === -1; from += step, to += step) {
      if (before.all[from]!.key !== after.all[to]!.key) return;
      pair(from, to, 1);
    }
  };
  // The second round pairs what is unique among the rest.
  for (const round of [0, 1]) {
    const partners = loneKeysOf(now);
    const anchors = [...loneKeysOf(old)].flatMap(([key, from]) =>
      from >= 0 && (partners.get(key) ?? -1) >= 0 ? { from, to: partners.get(key)! } : [],
    );
    for (const { from, to } of anchors) {
      pair(from, to, 1);
      if (round === 0) old.isUnique[from] = now.isUnique[to] = 1;
    }
    for (const step of [1, -1]) for (const { from, to } of anchors) spread(from + step, to + step, step);
    spread(0, 0, 1);
    spread(before.all.length - 1, after.all.length - 1, -1);
  }
  // Between two neighbouring pairs, equally many leaves on both sides are the same places with new content.
  for (let start = 0, end = 0; end <= before.all.length; end++) {
    if (old.partners[end] === -1) continue;
    const first = start === 0 ? 0 : old.partners[start - 1]! + 1;
    const isGap = (old.partners[end] ?? after.all.length) - first === end - start;
    if (isGap && now.partners.subarray(first, first + end - start).every((partner) => partner < 0)) {
      for (let index = start; index < end; index++) pair(index, first + index - start, 0);
    }
    start = end + 1;
  }
  return old;
}

/** The index of each unpaired key, or -1 if there are several. */
function loneKeysOf({ leaves, partners }: Side): Map<string, number> {
  const indexes = new Map<string, number>();
  leaves.all.forEach(({ key }, index) => {
    if (partners[index]! < 0) indexes.set(key, indexes.has(key) ? -1 : index);
  });
  return indexes;
}
