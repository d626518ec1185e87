// Queries JSON-LD as sites publish it: finds nodes by type in any block, and follows paths through lists and
// references.
import type { LdSource } from '../contract/plan';
import type { Document } from '../parse/tree';
import { selectAll } from '../select/select';
import { nearest, quote } from '../wording';
import type { Content } from './content';
import { childAt, contentsOf, JsonBlocks, type JsonResult, MIN_RESULT_BUDGET, referenceLoopRefusal } from './json';
import {
  childNodesOf,
  areSameEntity,
  currencyIn,
  hasProperty,
  idOf,
  isBlank,
  isTypeOrSubtype,
  isSameType,
  itemsOf,
  keyFor,
  itemListEntriesOf,
  memberOf,
  propertiesOf,
  howToStepsIn,
  entityKeyOf,
  typesOf,
  walk,
} from './json-ld-node';
import { textOfLdString } from './json-ld-text';
import { type FieldProblem, fieldProblem, type Lookup, mergeLookups } from './lookup';
import { supertypesOf } from './schema-types';

export const LD_BLOCKS = 'script[type*="ld+json" i]';

/** All the definitions of one `@id` in the page's blocks. */
interface IdDefinitions {
  definitions: JsonResult[];
  /** For each property, the first definition that has it. */
  owners: Map<string, JsonResult>;
  /** True if the definitions contradict each other, as when a site uses the page's URL as the `@id` of every event. */
  hasConflict: boolean;
}

/** Which of a path's results a field uses. With `one`, all results must be equal. */
export type WantedResults = 'one' | 'first' | 'last' | 'all';

type PathResult = Lookup<JsonResult> & { doubts: FieldProblem[] };

/** An item that lacks the property named by a step of the path. */
interface LackingItem {
  node: JsonResult;
  /** `isFirst` is true if no item with the property comes before this item, and `isLast` if none comes after. */
  isFirst: boolean;
  isLast: boolean;
}

type StepResult = Lookup<JsonResult> & { lacking: LackingItem[]; itemCount: number };

const MAX_LISTED = 15;
const MAX_PATHS = 5000;
/** These supertypes are too general to be worth suggesting. */
const ABSTRACT_TYPES = new Set(['Thing', 'Intangible', 'CreativeWork', 'StructuredValue']);

/**
 * The property that a plain string represents, by the type of the neighbouring nodes. In `["Ann", { "@type": "Person",
 * "name": "Bob" }]`, "Ann" is a `name`.
 */
const STRING_PROPERTY_BY_TYPE = Object.entries({
  Person: 'name',
  Organization: 'name',
  HowToStep: 'text',
  HowToSection: 'text',
  ImageObject: 'url',
});

function stringsRepresentProperty(
  property: string,
  nodes: readonly JsonResult[],
  items: readonly JsonResult[],
): boolean {
  if (!items.some(({ value }) => typeof value === 'string')) return false;
  const types = [...new Set([...nodes, ...items].flatMap(typesOf))];
  return STRING_PROPERTY_BY_TYPE.some(
    ([kind, name]) => name === property && types.some((type) => isTypeOrSubtype(type, kind)),
  );
}

/**
 * Where a name or a step's text is expected, a URL is not text but a reference to a node that the page does not define.
 */
function isPlainText(text: string, property: string): boolean {
  return property === 'url' || !/^(?:https?:\/\/|[#/]|_:)\S*$/.test(text);
}

/** True if the field would use the item's value, if the item had a value. */
function wouldBeUsed({ isFirst, isLast }: LackingItem, wanted: WantedResults): boolean {
  return wanted === 'first' ? isFirst : wanted === 'last' ? isLast : true;
}

export class LdGraph {
  private readonly definitionsById = new Map<string, IdDefinitions>();
  private readonly types = new Set<string>();
  private readonly roots: JsonResult[];

  constructor(blocks: readonly JsonResult[]) {
    // Two plugins may write the same block.
    this.roots = [...new Map(blocks.map((root) => [root.block.text.trim(), root])).values()];
    walk(this.roots, (node) => {
      for (const type of typesOf(node)) this.types.add(type);
      const id = idOf(node.value);
      if (id !== undefined && propertiesOf(node).length > 0) this.addDefinition(id, node);
      return childNodesOf(node);
    });
  }

  /**
   * Follows the path from a record's node, or else from the nodes of the path's type. `spendBudget` is called with the amount
   * of work done.
   */
  follow(
    source: LdSource,
    record: JsonResult | undefined,
    spendBudget: (count: number) => void,
    wanted: WantedResults,
  ): PathResult {
    const { nodeType, properties } = source;
    const from = (starts: JsonResult[]): PathResult =>
      this.followFrom(this.uniqueById(starts), properties, wanted, spendBudget);
    if (nodeType === undefined) return this.followFrom([record!], properties, wanted, spendBudget);
    const isListing = wanted === 'all' && properties.length === 0;
    const exactStarts = this.nodesOfType(nodeType, isSameType, isListing);
    const allStarts = this.nodesOfType(nodeType, isTypeOrSubtype, isListing);
    const exact = from(exactStarts);
    const subtypeNode = allStarts.find((node) => !typesOf(node).some((type) => isSameType(type, nodeType)));
    if (!subtypeNode) return exact;
    const all = from(allStarts);
    if (exact.found.length === 0) return exact.failure ? exact : all;
    if (allStarts.length === 2 && exactStarts.length === 1 && areSameEntity(exactStarts[0]!, subtypeNode)) return exact;
    // For a single value, prefer the exact type to a subtype: the publisher (`Organization`), not the shop (`Store`).
    const included = new Set(allStarts.map(({ syntax }) => syntax));
    if (exactStarts.every(({ syntax }) => included.has(syntax))) return wanted === 'one' ? exact : all;
    // A node of the exact type is nested deeper than a node of a subtype, and the contract may mean either node.
    const known = new Set(exact.found.map((result) => this.comparisonKeyOf(result)));
    if (all.found.every((result) => known.has(this.comparisonKeyOf(result)))) return exact;
    const data = { type: nodeType, subtype: typesOf(subtypeNode).find((type) => isTypeOrSubtype(type, nodeType))! };
    const doubt = fieldProblem('doubtful-subtype', data, subtypeNode.block.rangeOf(subtypeNode.syntax));
    return { ...exact, doubts: [...exact.doubts, doubt] };
  }

  /** Converts a result to text. */
  contentsOf(result: JsonResult): Lookup<Content> {
    const { value, block, syntax, origin, currency } = result;
    const range = block.rangeOf(syntax);
    if (typeof value === 'string') return { found: [{ text: textOfLdString(value), range, origin, currency }] };
    if (typeof value !== 'object') return { found: contentsOf(result).found.map((each) => ({ ...each, currency })) };
    return { found: [], failure: fieldProblem('wrong-type', { node: this.describe(result), key: 'ld' }, range) };
  }

  /** Explains at which step a path stopped matching. In the message, the reason follows the word "but". */
  explainNoResult(source: LdSource, record: JsonResult | undefined): { reason: string; node?: JsonResult } {
    let nodes = this.startNodesOf(source, record);
    if (nodes.length === 0) {
      const types = [...this.types];
      const closest = nearest(source.nodeType!, types, String);
      const known = types.length > 0 ? ` Its types are ${formatNames(closest ? [closest, ...types] : types)}.` : '';
      return { reason: `the JSON-LD has no ${quote(source.nodeType!)}.${known}` };
    }
    for (const [index, property] of source.properties.entries()) {
      const node = nodes[0]!;
      nodes = this.followProperty(nodes, property, index > 0).found;
      if (nodes.length === 0) return { reason: `there is no ${quote(property)} in ${this.describe(node)}.`, node };
    }
    return { reason: `${source.path.value || 'the record'} is empty in the JSON-LD.`, node: nodes[0] };
  }

  /**
   * Lists each type and every path of up to three properties from it. For a record, lists paths of up to four
   * properties.
   */
  paths(record?: JsonResult): string[] {
    let remaining = MAX_PATHS;
    const from = (path: string[], nodes: JsonResult[]): string[] => {
      const inner = nodes.slice(0, MAX_LISTED).flatMap((node) => [node, ...howToStepsIn(node, 'text')]);
      const properties = new Set(inner.flatMap((node) => this.propertiesAt(node)));
      const below = (name: string): string[] =>
        from([...path, name], this.followProperty(nodes, name, path.length > 1).found);
      return [path.join('.'), ...(path.length < 4 && remaining-- > 0 ? [...properties].flatMap(below) : [])];
    };
    if (record) return from([], [record]).slice(1);
    const types = [...this.types].slice(0, 100);
    const supertypes = types.flatMap((type) => supertypesOf(type)).filter((type) => !ABSTRACT_TYPES.has(type));
    const shared = supertypes.filter((type, index) => supertypes.indexOf(type) < index);
    return [...new Set([...types, ...shared])].flatMap((type) => from([type], this.startNodesOf({ nodeType: type })));
  }

  private startNodesOf({ nodeType }: Pick<LdSource, 'nodeType'>, record?: JsonResult): JsonResult[] {
    if (nodeType === undefined) return [record!];
    const nodes = [...this.nodesOfType(nodeType, isSameType), ...this.nodesOfType(nodeType, isTypeOrSubtype)];
    return this.uniqueById([...new Map(nodes.map((node) => [node.syntax, node])).values()]);
  }

  /**
   * Returns the matching nodes at the top level of a block, and for a listing also the nodes in an ItemList. Other
   * nested nodes may be a related product or a brand, so they are used only if no top-level node matches.
   */
  private nodesOfType(
    wanted: string,
    matches: (type: string, wanted: string) => boolean,
    isListing = false,
  ): JsonResult[] {
    const isWanted = (node: JsonResult): boolean => typesOf(node).some((type) => matches(type, wanted));
    const topNodes = this.roots.flatMap((root) => itemsOf(root, ['@graph']));
    const found = topNodes.filter(isWanted);
    if (found.length === 0) walk(this.roots, (node) => (isWanted(node) && found.push(node) ? [] : childNodesOf(node)));
    else if (isListing) {
      const known = new Set(found.map(entityKeyOf));
      const isNew = (node: JsonResult): boolean => entityKeyOf(node) === undefined || !known.has(entityKeyOf(node));
      return topNodes.flatMap((top) => (isWanted(top) ? top : itemListEntriesOf(top).filter(isWanted).filter(isNew)));
    }
    return found;
  }

  /** Keeps one node for each `@id`. */
  private uniqueById(nodes: readonly JsonResult[]): JsonResult[] {
    const seen = new Set<IdDefinitions>();
    return nodes.filter((node) => {
      const idDefinitions = this.definitionsOf(node);
      return !idDefinitions || idDefinitions.hasConflict || (!seen.has(idDefinitions) && seen.add(idDefinitions));
    });
  }

  /** Returns a key that is equal for two results that are the same value or the same node. */
  private comparisonKeyOf(result: JsonResult): IdDefinitions | string {
    const { value, block, syntax } = result;
    return typeof value === 'string' ? textOfLdString(value) : (this.definitionsOf(result) ?? block.textOf(syntax));
  }

  private followFrom(
    starts: JsonResult[],
    properties: readonly string[],
    wanted: WantedResults,
    spendBudget: (count: number) => void,
  ): PathResult {
    const lookup: PathResult = { found: starts, doubts: [] };
    for (const [index, property] of properties.entries()) {
      // Sites describe one thing in several blocks, each with some of the properties. So the start nodes are not
      // treated as a list whose items must all have the property.
      const isList = index > 0;
      const { found, failure: fault, lacking, itemCount } = this.followProperty(lookup.found, property, isList);
      spendBudget(Math.max(found.length, isList ? itemCount : 0));
      const [missed] = isList && found.length > 0 ? lacking.filter((each) => wouldBeUsed(each, wanted)) : [];
      if (missed) {
        const { node } = missed;
        const data = { property, lacking: lacking.length, total: itemCount, example: this.describe(node) };
        lookup.doubts.push(fieldProblem('partial-path', data, node.block.rangeOf(node.syntax)));
      }
      lookup.found = found;
      lookup.failure ??= fault;
    }
    return lookup;
  }

  private addDefinition(id: string, node: JsonResult): void {
    const idDefinitions: IdDefinitions = this.definitionsById.get(id) ?? {
      definitions: [],
      owners: new Map(),
      hasConflict: false,
    };
    this.definitionsById.set(id, idDefinitions);
    idDefinitions.definitions.push(node);
    const writtenIn = (owner: JsonResult, property: string): string =>
      owner.block.textOf(memberOf(owner, property).syntax);
    for (const property of propertiesOf(node)) {
      const owner = idDefinitions.owners.get(property);
      if (!owner) idDefinitions.owners.set(property, node);
      else idDefinitions.hasConflict ||= writtenIn(owner, property) !== writtenIn(node, property);
    }
  }

  /** A plain string may also be a reference to an `@id`. */
  private definitionsOf({ value }: JsonResult): IdDefinitions | undefined {
    const id = typeof value === 'string' ? value : idOf(value);
    return id === undefined ? undefined : this.definitionsById.get(id);
  }

  /**
   * Returns a property's values in the nodes. If `isList` is true, sections are expanded and plain strings are read
   * too.
   */
  private followProperty(nodes: readonly JsonResult[], property: string, isList: boolean): StepResult {
    const items = isList ? this.withoutSections(nodes, property) : nodes;
    const has = (node: JsonResult): boolean => hasProperty(node, property);
    const readsTexts = isList && stringsRepresentProperty(property, nodes, items);
    // Deduplicate, because several references may lead to the same node, and results would multiply with each step.
    const lookups = new Map<JsonResult['syntax'], Lookup<JsonResult>>();
    const followed = new Set<IdDefinitions>();
    const lacking: { node: JsonResult; foundBefore: number }[] = [];
    for (const node of items) {
      const idDefinitions = has(node) ? undefined : this.definitionsOf(node);
      if (readsTexts && !idDefinitions && typeof node.value === 'string' && isPlainText(node.value, property)) {
        lookups.set(node.syntax, { found: [node] });
        continue;
      }
      if (!has(node) && !idDefinitions?.owners.has(property) && !isBlank(node))
        lacking.push({ node, foundBefore: lookups.size });
      const isResolved =
        idDefinitions && !followed.has(idDefinitions) && !(idDefinitions.hasConflict && propertiesOf(node)[0]);
      if (isResolved) followed.add(idDefinitions);
      const candidates = isResolved ? idDefinitions.definitions.filter(has) : [node].filter(has);
      for (const owner of idDefinitions?.hasConflict ? candidates : candidates.slice(0, 1)) {
        const currency = currencyIn(owner) ?? currencyIn(node);
        const child = childAt({ ...owner, currency }, keyFor(owner.value, property));
        lookups.set(owner.syntax, { found: child.found.flatMap((each) => itemsOf(each)), failure: child.failure });
      }
    }
    return {
      ...mergeLookups([...lookups.values()]),
      itemCount: items.length,
      lacking: lacking.map(({ node, foundBefore }) => ({
        node,
        isFirst: foundBefore === 0,
        isLast: foundBefore === lookups.size,
      })),
    };
  }

  /** Returns the items, with each section replaced by its steps. */
  private withoutSections(nodes: readonly JsonResult[], property: string): JsonResult[] {
    const items: JsonResult[] = [];
    const opened = new Set<JsonResult['syntax']>();
    walk(nodes, (node) => {
      const idDefinitions = this.definitionsOf(node);
      const definition =
        idDefinitions && !idDefinitions.hasConflict ? idDefinitions.owners.get('itemListElement') : undefined;
      const section = definition ?? node;
      if (opened.has(section.syntax)) return [];
      const steps = howToStepsIn(section, property);
      if (steps.length > 0) opened.add(section.syntax);
      else items.push(node);
      return steps;
    });
    return items;
  }

  private propertiesAt(node: JsonResult): string[] {
    return [...new Set([...propertiesOf(node), ...(this.definitionsOf(node)?.owners.keys() ?? [])])];
  }

  private describe(node: JsonResult): string {
    const properties = this.propertiesAt(node);
    if (properties.length > 0) return `a node with ${formatNames(properties)}`;
    const id = idOf(node.value);
    if (id !== undefined) return `a reference to ${quote(id)}, which no block defines, with only "@id"`;
    return quote(typeof node.value === 'string' ? node.value : node.block.textOf(node.syntax));
  }
}

/** Returns the paths that `ld` can follow in a page, for completion. */
export function ldPathsIn(document: Document): string[] {
  const blocks = new JsonBlocks(document.source);
  const roots = selectAll(document, LD_BLOCKS, 'ld').flatMap((element) => blocks.rootsOf(element).found);
  return new LdGraph(roots.map((root) => ({ ...root, origin: 'structured' }))).paths();
}

function formatNames(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length > MAX_LISTED ? ' and more' : '';
  return (
    distinct
      .slice(0, MAX_LISTED)
      .map((name) => quote(name, 40))
      .join(', ') + more
  );
}

/** Returns a function that counts a path's results, and throws a `Refusal` once references have produced too many. */
export function resultBudget({ path: { rule } }: LdSource, pageLength: number): (count: number) => void {
  let remaining = Math.max(MIN_RESULT_BUDGET, pageLength);
  return (count) => {
    if ((remaining -= count) < 0) throw referenceLoopRefusal(rule);
  };
}
