// schema.org's type hierarchy. scripts/schema-types.ts generates the table.
import { lazy } from '../memo';

/**
 * Subtypes that a contract does not get by naming their supertype: `ItemList` does not mean the breadcrumbs, and
 * `Comment` does not mean a FAQ entry. A node that groups offers, products, ratings or events is not itself one of
 * them.
 */
const NON_SUBSTITUTABLE_TYPES = new Set([
  'BreadcrumbList',
  'HowToSection',
  'HowToStep',
  'HowToDirection',
  'HowToItem',
  'HowToTip',
  'Question',
  'Answer',
  'AggregateOffer',
  'AggregateRating',
  'EventSeries',
  'ProductGroup',
]);

/** Maps each type's lower-case name to all its direct and indirect supertypes. */
const hierarchy = lazy(() => {
  const table = require('./schema-types.json') as Record<string, string | undefined>;
  const supertypes = new Map<string, Set<string>>();
  const visit = (type: string, ancestors: string[]): void => {
    const key = type.toLowerCase();
    const inherited = NON_SUBSTITUTABLE_TYPES.has(type) ? [] : ancestors;
    supertypes.set(key, new Set([...(supertypes.get(key) ?? []), ...inherited]));
    for (const subtype of table[type]?.split(' ') ?? []) visit(subtype, [type, ...inherited]);
  };
  visit('Thing', []);
  return new Map([...supertypes].map(([type, ancestors]) => [type, [...ancestors]]));
});

/** Returns the types that a node of this type also has. */
export function supertypesOf(type: string): readonly string[] {
  return hierarchy().get(type.toLowerCase()) ?? [];
}
