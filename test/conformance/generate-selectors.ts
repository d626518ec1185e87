// Generates seeded random selectors. They are built from a page's own elements, so that many of them match.
import { childrenOf, descendantsOf, type Document, type Element, ancestorsOf, parentOf } from '../../core/parse/tree';
import { randomFrom } from './random';
import type { Query } from './chromium';

const STATES = `checked disabled enabled required optional read-only read-write link any-link visited hover active root
  empty first-child last-child only-child first-of-type last-of-type only-of-type scope`.split(/\s+/);
const FORMULAS = ['1', '2', '3', 'odd', 'EVEN', 'n', '2n+1', '3n - 1', '-n+3', 'n+2', '0n+2', '+2', '-2n+5', '0'];
const OPERATORS = ['=', '~=', '|=', '^=', '$=', '*='];
const COMBINATORS = [' ', ' > ', ' + ', ' ~ '];
const MAX_NESTING = 2;
/**
 * Attributes to leave out. On SVG and MathML elements our engine matches them by their written name, but Chromium never
 * does.
 */
const NAMESPACED = /^(?:xmlns|xml:|xlink:)/;

export function queriesFor(document: Document, count: number, seed: string): Query[] {
  const { below, pick } = randomFrom(seed);
  const { elements } = document;
  const byName = new Map<string, Element[]>();
  for (const element of elements) if (!byName.get(element.name)?.push(element)) byName.set(element.name, [element]);
  const kinds = [...byName.values()];
  let scope: Element | undefined;

  // Half of the time a tag name is chosen first, so that a page's only <select> is tested as well as its thousand
  // links.
  const anyElement = () => pick(below(2) ? elements : pick(kinds)!)!;
  const anyCase = (text: string) => pick([text, text, text, text, text.toUpperCase(), text.toLowerCase()])!;
  const hex = (character: string) => character.codePointAt(0)!.toString(16);
  const escape = (character: string) =>
    /[\da-f\0-\x20\x7f]/i.test(character) || below(2) ? `\\${hex(character)} ` : `\\${character}`;
  const identifier = (text: string) =>
    text.replace(below(8) ? /^[\d-]|[^\w\u0080-\u{10ffff}-]/gu : /^.|[^\w-]/gsu, escape);
  const string = (text: string) => `"${text.replace(/["\\\n\r\f]/g, escape)}"`;

  function attribute(element: Element) {
    const { name, value, prefix } = pick(element.tag.attrs.filter((each) => !NAMESPACED.test(each.name))) ?? {
      name: 'id',
      value: '',
    };
    const written = identifier(prefix ? name : anyCase(name));
    const operator = pick(OPERATORS)!;
    const characters = Array.from(value);
    const start = below(characters.length + 1);
    const part = {
      '~=': pick(value.split(below(2) ? ' ' : /\s/)),
      '|=': value.split('-')[0],
      '^=': characters.slice(0, start).join(''),
      '$=': characters.slice(start).join(''),
      '*=': characters.slice(start, start + 5).join(''),
    }[operator];
    const wanted = anyCase(part ?? value);
    if (below(5) === 0 || wanted.length > 300) return `[${written}]`;
    const quoted = wanted && below(3) === 0 ? identifier(wanted) : string(wanted);
    return `[${written}${operator}${quoted}${below(4) ? '' : ' i'}]`;
  }

  function classOrId(element: Element) {
    const [sign, name] = below(4)
      ? ['.', pick(element.attribute('class')?.split(below(4) ? / +/ : /\s+/) ?? [])]
      : ['#', element.attribute('id')];
    return name ? sign + identifier(anyCase(name)) : '';
  }

  function language(element: Element) {
    const tag = [element, ...ancestorsOf(element)].map((each) => each.attribute('lang')).find(Boolean) ?? 'en';
    return `:lang(${identifier(anyCase(below(2) ? tag : tag.split('-')[0] || tag))})`;
  }

  function condition(element: Element, nesting: number, inHas: boolean): string {
    const list = () => listOf(() => chain(below(2) ? element : anyElement(), nesting + 1, inHas));
    const plain = [
      () => classOrId(element),
      () => classOrId(element),
      () => attribute(element),
      () => attribute(element),
      () => `:${pick(STATES)}`,
      () => `:nth-${pick(['child', 'last-child', 'of-type', 'last-of-type'])}(${pick(FORMULAS)})`,
      () => (below(2) ? language(element) : ''),
    ];
    const nested = [
      () => `:${pick(['is', 'where', 'not', 'not'])}(${list()})`,
      () => `:nth-${pick(['child', 'last-child'])}(${pick(FORMULAS)} of ${list()})`,
      // Chromium refuses a :has() inside another.
      () => (inHas ? '' : `:has(${listOf(() => relative(element, nesting + 1))})`),
      () => (inHas ? '' : `:has(${relative(element, nesting + 1)})`),
    ];
    return pick(nesting < MAX_NESTING ? [...plain, ...nested] : plain)!();
  }

  function listOf(item: () => string) {
    return below(4) ? item() : `${item()}, ${item()}`;
  }

  function compound(element: Element, nesting: number, inHas: boolean) {
    if (element === scope && below(4)) return ':scope';
    const name = below(3) ? identifier(anyCase(element.name)) : '';
    const conditions = Array.from({ length: pick([0, 1, 1, 1, 2])! }, () => condition(element, nesting, inHas));
    return name + conditions.join('') || '*';
  }

  /**
   * Returns a random element related to `element` by the combinator, if any: to its right in a selector if `isAhead`,
   * otherwise to its left.
   */
  function related(element: Element, combinator: string, isAhead: boolean) {
    if (combinator === ' ') return pick(isAhead ? descendantsOf(element) : ancestorsOf(element));
    if (combinator === ' > ') return isAhead ? pick(childrenOf(element)) : parentOf(element);
    const siblings = childrenOf(element.parent!);
    if (!isAhead) siblings.reverse();
    const later = siblings.slice(siblings.indexOf(element) + 1);
    return combinator === ' + ' ? later[0] : pick(later);
  }

  /**
   * Walks up to `length` steps from the element. Some steps get a random combinator, so that not every selector
   * matches.
   */
  function steps(element: Element, length: number, isAhead: boolean) {
    const path: { combinator: string; other: Element }[] = [];
    for (let index = 0; index < length; index++) {
      const combinator = pick(COMBINATORS)!;
      const other = related(path.at(-1)?.other ?? element, combinator, isAhead);
      if (other) path.push({ combinator: below(8) ? combinator : pick(COMBINATORS)!, other });
    }
    return path;
  }

  function chain(element: Element, nesting: number, inHas: boolean): string {
    const before = steps(element, below(4 - nesting), false).toReversed();
    const written = before.map(({ combinator, other }) => compound(other, nesting, inHas) + combinator);
    return written.join('') + compound(element, nesting, inHas);
  }

  function relative(element: Element, nesting: number): string {
    const after = steps(element, 1 + below(3), true);
    // Starting with the element's own compound tests that `:has()` does not treat an element as its own descendant.
    if (after.length === 0 || below(6) === 0) after.unshift({ combinator: ' ', other: element });
    return after.map(({ combinator, other }) => combinator + compound(other, nesting, true)).join('');
  }

  const generated = Array.from({ length: count }, (): Query => {
    const element = anyElement();
    scope = below(5) ? undefined : pick([element, ...ancestorsOf(element).slice(0, 3)]);
    return { selector: listOf(() => chain(element, 0, false)), scope: scope && elements.indexOf(scope) };
  });
  return [...STATES.map((state) => ({ selector: `:${state}` })), ...generated];
}
