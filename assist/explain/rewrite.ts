// Follows a selector from an element of the old page to its counterpart, step by step, and says what differs.
import { AttributeAction, isTraversal, parse, type Selector as Token, SelectorType, stringify } from 'css-what';
import { ancestorsOf, type Element } from '../../core/parse/tree';
import { classesOf, kindOfName } from '../infer/names';
import { adapter } from '../../core/select/adapter';
import { quote } from '../../core/wording';
import { namesOf, tagText } from '../elements';
import type { ChangeKind } from './change';
import { isKin, resemblance } from './likeness';
import type { Pair } from './pairing';
import type { Tracking } from './tracking';

interface Difference {
  kind: ChangeKind;
  sentence: string;
  /** The markup alone shows that it is the same element, whatever it holds now. */
  isEvident: boolean;
}

interface Rewriting {
  selector: string;
  differences: Difference[];
}

const WRAPPER = /wrap|inner|outer|container|content|body|row|col|grid|flex/i;

export function rewrite({ selector, from, to, comparison }: Tracking, pair: Pair): Rewriting {
  const wasMatch = (tokens: Token[], element: Element): boolean =>
    from.matcher(stringify([tokens]))(element, from.scopeOf.get(pair.old));
  const isMatch = (tokens: Token[], element: Element): boolean =>
    to.matcher(stringify([tokens]))(element, to.scopeOf.get(pair.now));
  let rest = parse(selector).find((tokens) => wasMatch(tokens, pair.old))!;
  const differences: Difference[] = [];
  const written: Token[] = [];
  for (let step: Pair | undefined = pair; step;) {
    const { old, now }: Pair = step;
    const cut = rest.findLastIndex(isTraversal);
    const compound = rest.slice(cut + 1).flatMap((token) => {
      if (isMatch([token], now)) return token;
      const { tokens, ...difference } = replacementOf(token, { old, now }, comparison.oldNames);
      // An element around the value can be known by the rest of what it holds.
      const isKnown =
        old !== pair.old && comparison.old.counterpartsOf(old).includes(now) && comparison.old.shareOf(old) >= 0.5;
      differences.push({ ...difference, isEvident: difference.isEvident || isKnown });
      return tokens;
    });
    written.unshift(
      ...(compound.length > 0 ? compound : [{ type: SelectorType.Tag, name: now.name, namespace: null } as const]),
    );
    if (cut < 0) break;
    const combinator = rest[cut]!;
    const outer = (rest = rest.slice(0, cut));
    const isUpward = combinator.type === SelectorType.Child || combinator.type === SelectorType.Descendant;
    const related = isUpward ? ancestorsOf : earlierSiblingsOf;
    const oldOuter: Element = related(old).find((element) => wasMatch(outer, element))!;
    const counterparts = comparison.old.counterpartsOf(oldOuter);
    const lastCompound = outer.slice(outer.findLastIndex(isTraversal) + 1);
    const nowOuter: Element | undefined =
      related(now).find((element) => isMatch(lastCompound, element)) ??
      counterparts.find((element) => related(now).includes(element)) ??
      related(now).find((element) => element.name === oldOuter.name && resemblance(oldOuter, element) >= 6);
    step = nowOuter && { old: oldOuter, now: nowOuter };
    const between = related(now)[0]!;
    const isApart = nowOuter !== between && [SelectorType.Child, SelectorType.Adjacent].includes(combinator.type);
    if (!nowOuter) {
      const sentence = `${tagText(now)} is no longer ${isUpward ? 'inside' : 'after'} ${quote(stringify([outer]))}.`;
      differences.push({ kind: 'moved', sentence, isEvident: false });
    } else if (isApart) {
      const sentence = isUpward
        ? `A wrapper, ${tagText(between)}, was added around ${tagText(now)}.`
        : `${tagText(between)} was put before ${tagText(now)}.`;
      differences.push({
        kind: 'wrapped',
        sentence,
        isEvident: isUpward && namesOf(between).every((name) => WRAPPER.test(name)),
      });
      written.unshift({ type: isUpward ? SelectorType.Descendant : SelectorType.Sibling });
    } else written.unshift(combinator);
  }
  return { selector: stringify([written]), differences };
}

function replacementOf(
  token: Token,
  { old, now }: Pair,
  oldNames: ReadonlySet<string>,
): Difference & { tokens: Token[] } {
  const text = stringify([[token]]);
  const retagged = `<${old.name}> became ${tagText(now)}.`;
  if (token.type === SelectorType.Tag) {
    const name = /^(?:div|span)$/.test(now.name) ? freshNamesOf({ old, now }, oldNames)[0] : undefined;
    const keepsName = namesOf(old).some((own) => namesOf(now).includes(own));
    const tokens: Token[] = name ? [nameToken(name)] : [{ ...token, name: now.name }];
    return { kind: 'retagged', sentence: retagged, isEvident: keepsName, tokens };
  }
  if (token.type !== SelectorType.Attribute) {
    return { kind: 'moved', sentence: `${tagText(now)} is no longer ${quote(text)}.`, isEvident: false, tokens: [] };
  }
  const noun = token.name === 'class' || token.name === 'id' ? token.name : 'attribute';
  if (noun === 'attribute') {
    const value = now.attribute(token.name);
    const sentence = `${quote(text)} ${value === undefined ? `is gone from ${tagText(now)}` : `now has the value ${quote(value)}`}.`;
    const tokens = value === undefined ? [] : [{ ...token, action: AttributeAction.Equals, value }];
    return { kind: 'renamed', sentence, isEvident: value !== undefined && isKin(token.value, value), tokens };
  }
  const fresh = freshNamesOf({ old, now }, oldNames);
  const kin = fresh.find((other) => isKin(token.value, other));
  // Where all of an element's classes change, they tend to keep their order.
  const [oldClasses, classes] = [classesOf(old), classesOf(now)];
  const inPlace = oldClasses.length === classes.length && `.${classes[oldClasses.indexOf(token.value)]}`;
  const name =
    kin ??
    fresh.find((other) => other === inPlace) ??
    fresh.find((other) => other.startsWith('#') === (noun === 'id')) ??
    fresh[0];
  const newNoun = name?.startsWith('#') ? 'id' : 'class';
  const fate = !name
    ? `is gone from ${tagText(now)}`
    : `${newNoun === noun ? 'was renamed to' : `became the ${newNoun}`} ${quote(name.slice(1))}`;
  const sentence = `The ${noun} ${quote(token.value)} ${fate}.`;
  return {
    kind: 'renamed',
    sentence,
    isEvident: kin !== undefined && !oldNames.has(kin),
    tokens: name ? [nameToken(name)] : [],
  };
}

/** The names that the element has gained. Those that are new to the page, and say something, come first. */
function freshNamesOf({ old, now }: Pair, oldNames: ReadonlySet<string>): string[] {
  const rankOf = (name: string): number =>
    2 * Number(oldNames.has(name)) + Number(kindOfName(name.slice(1)) !== 'meaningful');
  return namesOf(now)
    .filter((name) => !namesOf(old).includes(name))
    .toSorted((a, b) => rankOf(a) - rankOf(b));
}

function nameToken(name: string): Token {
  const [attribute, action] = name.startsWith('#')
    ? ['id', AttributeAction.Equals]
    : ['class', AttributeAction.Element];
  return {
    type: SelectorType.Attribute,
    name: attribute,
    action,
    value: name.slice(1),
    ignoreCase: 'quirks',
    namespace: null,
  };
}

function earlierSiblingsOf(element: Element): Element[] {
  const siblings: Element[] = [];
  for (let node = adapter.prevElementSibling!(element); node; node = adapter.prevElementSibling!(node)) {
    siblings.push(node as Element);
  }
  return siblings;
}
