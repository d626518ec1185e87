// What a baseline knows about a run beside its values, and which differences in that make a later run doubtful.
import * as z from 'zod/mini';
import { lazy } from '../../core/memo';
import type { Finding } from '../../core/result';
import { isSameUnit } from '../../core/types/currency';
import { normalizeLine } from '../../core/whitespace';
import type { Objection } from './objection';

const seenSchema = z.object({
  seen: z.array(z.string()),
  /** By page or record, where `seen` does not tell which had what. */
  each: z.optional(z.record(z.string(), z.string())),
});

export const evidenceSchema = z.object({
  /** By kind, and then by subject: the pages of one contract, or a field. */
  traits: z.record(z.string(), z.record(z.string(), seenSchema)),
  /** How many records each list has before its `where`. */
  unfiltered: z.optional(z.record(z.string(), z.number())),
  /** The most records that have had each field, where fewer have it now. */
  peaks: z.optional(z.record(z.string(), z.object({ filled: z.number(), records: z.number() }))),
  /** For values that may go: how the page writes each, and how often that text also stands unread beside it. */
  written: z.optional(z.record(z.string(), z.object({ text: z.string(), echoes: z.optional(z.number()) }))),
});

export type Evidence = z.output<typeof evidenceSchema>;
type Seen = z.output<typeof seenSchema>;

export const NONE = 'none';
/** From the best sign that a page is whole to the worst. */
export const ENDINGS = [
  '</html>',
  'its elements closed',
  '</html> inside open elements',
  'an element left open',
  'half a tag',
  // Of a CSV.
  'a line break',
  'an unfinished line',
] as const;
/** What `seen` has of a redirect. Each page has a digest of its own target. */
export const REDIRECTED = 'to another page';

interface TraitKind {
  code: 'missing-end' | 'new-redirect' | 'new-pager' | 'unit-changed' | 'unread-entry';
  /** Whether a value that the baseline has not seen is a reason for doubt. */
  isWorse: (value: string, known: readonly string[]) => boolean;
  /** What was accepted once stays known, also through runs that do not have it. */
  accumulates?: boolean;
}

const isSome = (value: string): boolean => value !== NONE;
const rankOf = (ending: string): number => (ENDINGS as readonly string[]).indexOf(ending);

const TRAITS = {
  ending: { code: 'missing-end', isWorse: (value, known) => known.every((each) => rankOf(value) > rankOf(each)) },
  // Once a page ceases to redirect, its values are another page's too. A new page need not redirect as others do.
  redirect: { code: 'new-redirect', isWorse: (value, known) => isSome(value) || !known.includes(REDIRECTED) },
  pager: { code: 'new-pager', isWorse: isSome },
  unit: { code: 'unit-changed', isWorse: (value, known) => !known.some((each) => isSameUnit(each, value)) },
  lookalike: { code: 'unread-entry', isWorse: isSome, accumulates: true },
  // Known only once a list has been empty, as what a page shows in the place of records may have links of its own.
  besideEmptyList: { code: 'unread-entry', isWorse: isSome, accumulates: true },
} satisfies Record<string, TraitKind>;

/** Something about a page that no value shows, and that stays the same while the contract reads it rightly. */
export interface Trait {
  kind: keyof typeof TRAITS;
  subject: string;
  value: string;
  /** Which of the subject's pages or records has it, and its own value if that says more. */
  instance?: { name: string; value?: string };
  /** The page's words that it is about. They are never stored. */
  text?: string;
  /** The last line of a page that ends with its elements closed. It is never stored. */
  lastLine?: string;
  /** It is a reason for doubt even in a first run: an entry that gives all the fields of a list said to be empty. */
  needsNoBaseline?: boolean;
  /** Where a redirect has led. It is never stored either. */
  target?: string;
  place: Pick<Finding, 'page' | 'range' | 'rule' | 'contract'>;
}

export function codeOfTrait(kind: Trait['kind']): string {
  return TRAITS[kind].code;
}

/** One objection for each subject that shows what the baseline's did not. A new subject has none, but see `needsNoBaseline`. */
export function changedTraits(
  previous: { evidence?: Evidence; text: string[] },
  traits: readonly Trait[],
): Objection[] {
  const stored = previous.evidence?.traits ?? {};
  const oldText = lazy(() => normalizeLine(previous.text.join(' ')));
  const objections = new Map<string, Objection>();
  for (const { kind, subject, value, instance, text = '', target = '', lastLine, needsNoBaseline, place } of traits) {
    const { code, isWorse }: TraitKind = TRAITS[kind];
    const before: Seen | undefined = entryOf(stored[kind], subject) ?? (needsNoBaseline ? { seen: [] } : undefined);
    if (!before || objections.has(`${code} ${subject}`)) continue;
    const own = instance && entryOf(before.each, instance.name);
    const [now, known] = own === undefined ? [value, before.seen] : [instance!.value ?? value, [own]];
    if (known.includes(now) || !isWorse(now, known)) continue;
    // Old words in other markup are no news.
    if (text && oldText().includes(text)) continue;
    // A page that goes as far as the baseline's has only dropped the end tags that HTML lets it omit.
    if (lastLine && previous.text.indexOf(lastLine) === Math.max(previous.text.length - 1, 0)) continue;
    const data = { subject, value: now, known, text, target };
    objections.set(`${code} ${subject}`, { code, data, place });
  }
  return [...objections.values()];
}

/**
 * In a fixed order, so that the same pages give the same file. A subject that this run lacks keeps what it had. With
 * `failedPages`, the run has not read all of its pages, and what the others showed stays known.
 */
export function storedTraits(
  traits: readonly Trait[],
  earlier: Evidence['traits'] = {},
  failedPages?: ReadonlySet<string>,
): Evidence['traits'] {
  const kinds = Object.entries<TraitKind>(TRAITS).flatMap(([kind, { accumulates }]) => {
    const bySubject = new Map<string, Trait[]>();
    for (const trait of traits) {
      if (trait.kind !== kind) continue;
      if (!bySubject.has(trait.subject)) bySubject.set(trait.subject, []);
      bySubject.get(trait.subject)!.push(trait);
    }
    const subjects = new Map(Object.entries(earlier[kind] ?? {}));
    for (const [subject, own] of bySubject) {
      const { seen = [], each = {} } = subjects.get(subject) ?? {};
      // A record's name is its page's, and then its key as an array.
      const unread = Object.entries(each).filter(
        ([name]) => failedPages?.has(name) || failedPages?.has(name.split('[', 1)[0]!),
      );
      subjects.set(subject, seenIn(own, accumulates || (failedPages && subject !== 'page') ? seen : [], unread));
    }
    return subjects.size > 0 ? [[kind, sortedObject(subjects)] as const] : [];
  });
  return Object.fromEntries(kinds);
}

function seenIn(traits: readonly Trait[], kept: readonly string[], keptInstances: readonly [string, string][]): Seen {
  const seen = [...new Set([...kept, ...traits.map(({ value }) => value)])].toSorted();
  const each = new Map([
    ...keptInstances,
    ...traits.flatMap(({ value, instance }) => (instance ? [[instance.name, instance.value ?? value] as const] : [])),
  ]);
  const saysMore = [...each.values()].some((value) => seen.length > 1 || value !== seen[0]);
  return saysMore ? { seen, each: sortedObject(each) } : { seen };
}

function sortedObject<T>(map: ReadonlyMap<string, T>): Record<string, T> {
  return Object.fromEntries([...map].toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

/** Undefined for an empty map, which the file then leaves out. */
export function storedMap<T>(map: ReadonlyMap<string, T>): Record<string, T> | undefined {
  return map.size > 0 ? Object.fromEntries(map) : undefined;
}

/** A field may be called `constructor`. */
export function entryOf<T>(entries: Record<string, T> | undefined, name: string): T | undefined {
  return entries && Object.hasOwn(entries, name) ? entries[name] : undefined;
}
