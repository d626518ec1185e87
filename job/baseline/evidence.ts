// The evidence is what a baseline stores about how the pages looked, apart from their values. This file defines it, and
// decides which differences in it fail a later run.
import * as z from 'zod/mini';
import { groupBy } from '../../core/collections';
import { lazy } from '../../core/memo';
import type { Finding } from '../../core/result';
import { isSameUnit } from '../../core/types/currency';
import { normalizeLine } from '../../core/whitespace';
import type { BaselineProblem } from './problem';

const storedTraitSchema = z.object({
  seen: z.array(z.string()),
  /**
   * The value of each page or record. Stored only if `seen` alone does not show which page or record had which value.
   */
  each: z.optional(z.record(z.string(), z.string())),
});

export const evidenceSchema = z.object({
  /** The traits, keyed by kind and then by subject. A subject is either a field or the pages of one contract. */
  traits: z.record(z.string(), z.record(z.string(), storedTraitSchema)),
  /** How many records each list has before its `where` filter is applied. */
  unfiltered: z.optional(z.record(z.string(), z.number())),
  /** The highest count of records that had each field. Stored only if a smaller share has the field now. */
  peaks: z.optional(z.record(z.string(), z.object({ filled: z.number(), records: z.number() }))),
  /**
   * For optional values: the text that the page shows for each, and how often the same text also appears nearby where
   * no field reads it (`echoes`).
   */
  written: z.optional(z.record(z.string(), z.object({ text: z.string(), echoes: z.optional(z.number()) }))),
});

export type Evidence = z.output<typeof evidenceSchema>;
type StoredTrait = z.output<typeof storedTraitSchema>;

export const NONE = 'none';
/** The ways that a page can end, ordered from the strongest sign that the page is complete to the weakest. */
export const PAGE_ENDINGS = [
  '</html>',
  'its elements closed',
  '</html> inside open elements',
  'an element left open',
  'half a tag',
  // The last two apply to CSV.
  'a line break',
  'an unfinished line',
] as const;
/** The value that `seen` stores for a redirect. A digest of each page's target is stored in `each`. */
export const REDIRECTED = 'to another page';

interface TraitKind {
  code: 'missing-end' | 'new-redirect' | 'new-pager' | 'unit-changed' | 'unread-entry';
  /** Returns true if a value that the baseline has not seen should fail the run. */
  isWorse: (value: string, known: readonly string[]) => boolean;
  /** If true, a value that was accepted once stays known, even after runs that do not have it. */
  accumulates?: boolean;
}

const isPresent = (value: string): boolean => value !== NONE;
const endingRankOf = (ending: string): number => (PAGE_ENDINGS as readonly string[]).indexOf(ending);

const TRAITS = {
  ending: {
    code: 'missing-end',
    isWorse: (value, known) => known.every((each) => endingRankOf(value) > endingRankOf(each)),
  },
  // A page that stops redirecting also yields another page's values. A new page may lack the redirect that others have.
  redirect: { code: 'new-redirect', isWorse: (value, known) => isPresent(value) || !known.includes(REDIRECTED) },
  pager: { code: 'new-pager', isWorse: isPresent },
  unit: { code: 'unit-changed', isWorse: (value, known) => !known.some((each) => isSameUnit(each, value)) },
  lookalike: { code: 'unread-entry', isWorse: isPresent, accumulates: true },
  // This is recorded only once a list has been empty, because the notice that replaces the records may have its own
  // links.
  besideEmptyList: { code: 'unread-entry', isWorse: isPresent, accumulates: true },
} satisfies Record<string, TraitKind>;

/**
 * A property of a page that no value shows, such as a price's currency or the presence of a pager. It stays the same as
 * long as the contract reads the page correctly.
 */
export interface Trait {
  kind: keyof typeof TRAITS;
  subject: string;
  value: string;
  /** The page or record that has the trait, with a more specific value if there is one. */
  instance?: { name: string; value?: string };
  /** The page text that the trait is about. It is used in messages and never stored. */
  text?: string;
  /** The last line of a page that ends with its elements closed. It is never stored. */
  lastLine?: string;
  /**
   * If true, the trait fails even a first run. This is set for an entry that has all the fields of a supposedly empty
   * list.
   */
  needsNoBaseline?: boolean;
  /** The URL that a redirect led to. It is never stored. */
  target?: string;
  place: Pick<Finding, 'page' | 'range' | 'rule' | 'contract'>;
}

export function codeOfTrait(kind: Trait['kind']): string {
  return TRAITS[kind].code;
}

/**
 * Returns one problem for each subject whose trait is worse than in the baseline. A subject that the baseline does not
 * know is accepted, unless the trait has `needsNoBaseline`.
 */
export function traitProblems(
  previous: { evidence?: Evidence; text: string[] },
  traits: readonly Trait[],
): BaselineProblem[] {
  const stored = previous.evidence?.traits ?? {};
  const oldText = lazy(() => normalizeLine(previous.text.join(' ')));
  const problems = new Map<string, BaselineProblem>();
  for (const { kind, subject, value, instance, text = '', target = '', lastLine, needsNoBaseline, place } of traits) {
    const { code, isWorse }: TraitKind = TRAITS[kind];
    const before: StoredTrait | undefined =
      entryOf(stored[kind], subject) ?? (needsNoBaseline ? { seen: [] } : undefined);
    if (!before || problems.has(`${code} ${subject}`)) continue;
    const instanceValue = instance && entryOf(before.each, instance.name);
    const [now, known] =
      instanceValue === undefined ? [value, before.seen] : [instance!.value ?? value, [instanceValue]];
    if (known.includes(now) || !isWorse(now, known)) continue;
    // Text that the baseline already had is not new, even if its markup changed.
    if (text && oldText().includes(text)) continue;
    // If the page reaches the baseline's last line, it is complete and has only dropped end tags that HTML makes
    // optional.
    if (lastLine && previous.text.indexOf(lastLine) === Math.max(previous.text.length - 1, 0)) continue;
    const data = { subject, value: now, known, text, target };
    problems.set(`${code} ${subject}`, { code, data, place });
  }
  return [...problems.values()];
}

/**
 * Converts traits to their stored form, sorted so that the same pages produce the same file. A subject that this run
 * lacks keeps its earlier values. `failedPages` is set if the run did not read all its pages; the earlier values of the
 * unread pages are then kept too.
 */
export function storedTraits(
  traits: readonly Trait[],
  earlier: Evidence['traits'] = {},
  failedPages?: ReadonlySet<string>,
): Evidence['traits'] {
  const kinds = Object.entries<TraitKind>(TRAITS).flatMap(([kind, { accumulates }]) => {
    const ofKind = traits.filter((trait) => trait.kind === kind);
    const bySubject = groupBy(ofKind, ({ subject }) => subject);
    const subjects = new Map(Object.entries(earlier[kind] ?? {}));
    for (const [subject, own] of bySubject) {
      const { seen = [], each = {} } = subjects.get(subject) ?? {};
      // A record's name is its page's name followed by its key as a JSON array.
      const unread = Object.entries(each).filter(
        ([name]) => failedPages?.has(name) || failedPages?.has(name.split('[', 1)[0]!),
      );
      subjects.set(subject, storedTraitOf(own, accumulates || (failedPages && subject !== 'page') ? seen : [], unread));
    }
    return subjects.size > 0 ? [[kind, sortedObject(subjects)] as const] : [];
  });
  return Object.fromEntries(kinds);
}

function storedTraitOf(
  traits: readonly Trait[],
  kept: readonly string[],
  keptInstances: readonly [string, string][],
): StoredTrait {
  const seen = [...new Set([...kept, ...traits.map(({ value }) => value)])].toSorted();
  const each = new Map([
    ...keptInstances,
    ...traits.flatMap(({ value, instance }) => (instance ? [[instance.name, instance.value ?? value] as const] : [])),
  ]);
  const needsInstances = [...each.values()].some((value) => seen.length > 1 || value !== seen[0]);
  return needsInstances ? { seen, each: sortedObject(each) } : { seen };
}

function sortedObject<T>(map: ReadonlyMap<string, T>): Record<string, T> {
  return Object.fromEntries([...map].toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

/** Converts a map to an object. Returns undefined for an empty map, so that the file omits the key. */
export function storedMap<T>(map: ReadonlyMap<string, T>): Record<string, T> | undefined {
  return map.size > 0 ? Object.fromEntries(map) : undefined;
}

/** Looks up an own property only, because a field may be named `constructor`. */
export function entryOf<T>(entries: Record<string, T> | undefined, name: string): T | undefined {
  return entries && Object.hasOwn(entries, name) ? entries[name] : undefined;
}
