// schema.org's type hierarchy. scripts/schema-types.ts generates the table.
import { lazy } from '../memo';

/**
 * Subtypes that do not stand in for their supertype. An `ItemList` does not mean the breadcrumbs, nor a `Comment` an
 * entry of the FAQ, and a node that groups offers, products, ratings or events is not one more of them.
 */
const NO_SUBSTITUTES = new Set([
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

/** Each type's supertypes at any distance, by its name in lower case. */
const hierarchy = lazy(() => {
  const table = require('./schema-types.json') as Record<string, string | undefined>;
  const supertypes = new Map<string, Set<string>>();
  const visit = (type: string, above: string[]): void => {
    const key = type.toLowerCase();
    const inherited = NO_SUBSTITUTES.has(type) ? [] : above;
    supertypes.set(key, new Set([...(supertypes.get(key) ?? []), ...inherited]));
    for (const subtype of table[type]?.split(' ') ?? []) visit(subtype, [type, ...inherited]);
  };
  visit('Thing', []);
  return new Map([...supertypes].map(([type, above]) => [type, [...above]]));
});

/** The types that a node of this type also has. */
export function supertypesOf(type: string): readonly string[] {
  return hierarchy().get(type.toLowerCase()) ?? [];
}
