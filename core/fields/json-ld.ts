// JSON-LD as sites publish it: nodes by their type, in any block, and paths that follow lists and references.
import { decodeHTMLStrict } from 'entities/decode';
import type { LdSource } from '../contract/plan';
import type { Document } from '../parse/tree';
import { Refusal } from '../errors';
import type { JsonValue } from '../select/json-path';
import { selectAll } from '../select/select';
import { nearest, quote } from '../wording';
import { type Content, normalizeLines } from './content';
import { childAt, contentsOf, JsonBlocks, type JsonResult } from './json';
import { type Failure, type Lookup, merged } from './lookup';

export const LD_BLOCKS = 'script[type*="ld+json" i]';

/** All that the blocks say under one `@id`. */
interface Identified {
  definitions: JsonResult[];
  /** For each property, the first definition that has it. */
  owners: Map<string, JsonResult>;
  /** They contradict each other, as where a site gives all its events the page's address. */
  isDivided: boolean;
}

type Followed = Lookup<JsonResult> & { warning?: Failure };

const MAX_LISTED = 15;
const MAX_PATHS = 5000;

function membersOf(value: JsonValue): Record<string, JsonValue | undefined> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : {};
}

function propertiesOf({ value }: JsonResult): string[] {
  return Object.keys(membersOf(value)).filter((key) => !key.startsWith('@'));
}

/** `Product`, whether it is written so, as `schema:Product` or as an address. */
function typesOf({ value }: JsonResult): string[] {
  const types = [membersOf(value)['@type'] ?? []].flat();
  return types.flatMap((type) => (typeof type === 'string' ? type.split(/[/:#]/).at(-1)! : []));
}

function hasType(node: JsonResult, type: string): boolean {
  return typesOf(node).some((each) => each.toLowerCase() === type.toLowerCase());
}

/** Where a name is repeated, the last, as for `JSON.parse`. */
function memberOf(node: JsonResult, step: string | number): JsonResult {
  const value = (node.value as Record<string, JsonValue>)[step]!;
  return { ...node, value, syntax: node.block.childrenAt(node.syntax, step).at(-1)! };
}

function childrenOf(node: JsonResult): JsonResult[] {
  const { value } = node;
  const steps = Array.isArray(value) ? [...value.keys()] : Object.keys(membersOf(value));
  const isInner = (step: string | number): boolean =>
    step !== '@context' && typeof (value as Record<string, JsonValue>)[step] === 'object';
  return steps.filter(isInner).map((step) => memberOf(node, step));
}

/** Visits in document order, without recursion. `visit` gives what to go into next. */
function walk(starts: readonly JsonResult[], visit: (node: JsonResult) => readonly JsonResult[]): void {
  const pending = starts.toReversed();
  for (let node; (node = pending.pop());) for (const inner of visit(node).toReversed()) pending.push(inner);
}

/** What a value stands for, without the lists and wrappers around it. */
function itemsOf(start: JsonResult, wrappers = ['@list', '@set', '@value']): JsonResult[] {
  const items: JsonResult[] = [];
  walk([start], (node) => {
    const { value } = node;
    if (Array.isArray(value)) return value.map((_, index) => memberOf(node, index));
    const wrapper = wrappers.find((key) => key in membersOf(value));
    if (value !== null && (!wrapper || (typesOf(node).length > 0 && wrapper === '@graph'))) items.push(node);
    return wrapper ? [memberOf(node, wrapper)] : [];
  });
  return items;
}

export class LdGraph {
  private readonly identified = new Map<string, Identified>();
  private readonly types = new Set<string>();
  private readonly roots: JsonResult[];

  constructor(blocks: readonly JsonResult[]) {
    // Two plugins may write the same block.
    this.roots = [...new Map(blocks.map((root) => [root.block.text.trim(), root])).values()];
    walk(this.roots, (node) => {
      for (const type of typesOf(node)) this.types.add(type);
      const id = membersOf(node.value)['@id'];
      if (typeof id === 'string' && propertiesOf(node).length > 0) this.identify(id, node);
      return childrenOf(node);
    });
  }

  /** What the path leads to from a record's node, or else from the nodes of its type. `spend` is told of the work. */
  follow(source: LdSource, record: JsonResult | undefined, spend: (count: number) => void): Followed {
    let lookup: Followed = { found: this.startsOf(source, record) };
    for (const [index, property] of source.properties.entries()) {
      const { found, failure } = this.step(lookup.found, property);
      spend(found.length);
      // Sites describe one thing in several blocks, each with some of its properties.
      const warning = index > 0 && found.length > 0 ? this.passedOver(lookup.found, property) : undefined;
      lookup = { found, failure: lookup.failure ?? failure, warning: lookup.warning ?? warning };
    }
    return lookup;
  }

  /** A result as text. */
  contentsOf(result: JsonResult): Lookup<Content> {
    const { value, block, syntax, origin, currency } = result;
    const range = block.rangeOf(syntax);
    if (typeof value === 'string')
      return { found: [{ text: normalizeLines(decodeHTMLStrict(value)), range, origin, currency }] };
    if (typeof value !== 'object') return { found: contentsOf(result).found.map((each) => ({ ...each, currency })) };
    const message = `expected one value, but found ${this.describe(result)}. Make "ld" lead into it.`;
    return { found: [], failure: { code: 'wrong-type', message, range } };
  }

  /** Which step of a path that gives nothing lost it. Follows "but". */
  whyNothing(source: LdSource, record: JsonResult | undefined): { reason: string; node?: JsonResult } {
    let nodes = this.startsOf(source, record);
    if (nodes.length === 0) {
      const types = [...this.types];
      const meant = nearest(source.nodeType!, types, String);
      const known = types.length > 0 ? ` Its types are ${listed(meant ? [meant, ...types] : types)}.` : '';
      return { reason: `the JSON-LD has no ${quote(source.nodeType!)}.${known}` };
    }
    for (const property of source.properties) {
      const node = nodes[0]!;
      nodes = this.step(nodes, property).found;
      if (nodes.length === 0) return { reason: `there is no ${quote(property)} in ${this.describe(node)}.`, node };
    }
    return { reason: `${source.path.value || 'the record'} is empty in the JSON-LD.`, node: nodes[0] };
  }

  /** Each type, and each path of up to three properties from it. */
  paths(): string[] {
    let left = MAX_PATHS;
    const from = (path: string, nodes: JsonResult[], depth: number): string[] => {
      const properties = new Set(nodes.slice(0, MAX_LISTED).flatMap((node) => this.propertiesAt(node)));
      const below = (name: string): string[] => from(`${path}.${name}`, this.step(nodes, name).found, depth + 1);
      return [path, ...(depth < 3 && left-- > 0 ? [...properties].flatMap(below) : [])];
    };
    return [...this.types].slice(0, 100).flatMap((type) => from(type, this.nodesOfType(type), 0));
  }

  private startsOf({ nodeType }: LdSource, record: JsonResult | undefined): JsonResult[] {
    return nodeType === undefined ? [record!] : this.nodesOfType(nodeType);
  }

  /** Those at the top of a block. Only without any do nested ones count, which may be a related product or a brand. */
  private nodesOfType(type: string): JsonResult[] {
    const found = this.roots.flatMap((root) => itemsOf(root, ['@graph'])).filter((node) => hasType(node, type));
    if (found.length === 0) {
      walk(this.roots, (node) => (hasType(node, type) && found.push(node) ? [] : childrenOf(node)));
    }
    const seen = new Set<Identified>();
    return found.filter((node) => {
      const identified = this.identityOf(node);
      return !identified || identified.isDivided || (!seen.has(identified) && seen.add(identified));
    });
  }

  private identify(id: string, node: JsonResult): void {
    const identified: Identified = this.identified.get(id) ?? { definitions: [], owners: new Map(), isDivided: false };
    this.identified.set(id, identified);
    identified.definitions.push(node);
    const writtenIn = (owner: JsonResult, property: string): string =>
      owner.block.writtenOf(memberOf(owner, property).syntax);
    for (const property of propertiesOf(node)) {
      const owner = identified.owners.get(property);
      if (!owner) identified.owners.set(property, node);
      else identified.isDivided ||= writtenIn(owner, property) !== writtenIn(node, property);
    }
  }

  /** A text may be an `@id` too. */
  private identityOf({ value }: JsonResult): Identified | undefined {
    const id = typeof value === 'string' ? value : membersOf(value)['@id'];
    return typeof id === 'string' ? this.identified.get(id) : undefined;
  }

  private step(nodes: readonly JsonResult[], property: string): Lookup<JsonResult> {
    const has = ({ value }: JsonResult): boolean => Object.hasOwn(membersOf(value), property);
    // References may meet again, and so would multiply with each step.
    const owners = new Map<JsonResult['syntax'], JsonResult>();
    const followed = new Set<Identified>();
    for (const node of nodes) {
      const identified = has(node) ? undefined : this.identityOf(node);
      const isResolved = identified && !followed.has(identified) && !(identified.isDivided && propertiesOf(node)[0]);
      if (isResolved) followed.add(identified);
      const candidates = isResolved ? identified.definitions.filter(has) : [node].filter(has);
      for (const owner of identified?.isDivided ? candidates : candidates.slice(0, 1)) owners.set(owner.syntax, owner);
    }
    return merged(
      Array.from(owners.values(), (owner) => {
        const { priceCurrency, currency = priceCurrency } = membersOf(owner.value);
        const stated = typeof currency === 'string' && currency.trim() ? currency.trim() : undefined;
        const { found, failure } = childAt({ ...owner, currency: stated }, property);
        return { found: found.flatMap((each) => itemsOf(each)), failure };
      }),
    );
  }

  private passedOver(items: readonly JsonResult[], property: string): Failure | undefined {
    const lacking = items.filter(
      (item) => !Object.hasOwn(membersOf(item.value), property) && !this.identityOf(item)?.owners.has(property),
    );
    const [first] = lacking;
    if (!first) return undefined;
    const message = `${lacking.length} of ${items.length} items have no ${quote(property)} and are left out, such as ${this.describe(first)}. Read them as records, or start the path at their own type.`;
    return { code: 'partial-path', message, range: first.block.rangeOf(first.syntax) };
  }

  private propertiesAt(node: JsonResult): string[] {
    return [...new Set([...propertiesOf(node), ...(this.identityOf(node)?.owners.keys() ?? [])])];
  }

  private describe(node: JsonResult): string {
    const properties = this.propertiesAt(node);
    if (properties.length > 0) return `a node with ${listed(properties)}`;
    const id = membersOf(node.value)['@id'];
    if (typeof id === 'string') return `a reference to ${quote(id)}, which no block defines, with only "@id"`;
    return quote(typeof node.value === 'string' ? node.value : node.block.writtenOf(node.syntax));
  }
}

/** The paths that `ld` can follow in a page, for completion. */
export function ldPathsIn(document: Document): string[] {
  const blocks = new JsonBlocks(document.source);
  const roots = selectAll(document, LD_BLOCKS, 'ld').flatMap((element) => blocks.rootsOf(element).found);
  return new LdGraph(roots.map((root) => ({ ...root, origin: 'structured' }))).paths();
}

function listed(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length > MAX_LISTED ? ' and more' : '';
  return (
    distinct
      .slice(0, MAX_LISTED)
      .map((name) => quote(name, 40))
      .join(', ') + more
  );
}

/** Gives a function that counts a path's results, and refuses the page once references have multiplied them. */
export function resultBudget({ path: { rule } }: LdSource, pageLength: number): (count: number) => void {
  let left = Math.max(100_000, pageLength);
  return (count) => {
    if ((left -= count) >= 0) return;
    const message = `The references that ${rule} follows lead to the same nodes again and again, as in a loop. Use a shorter path, or fewer nested lists.`;
    throw new Refusal('contract-failed', { code: 'reference-loop', message, rule });
  };
}
