// Combinators, in both directions. Each remembers its answers, so that a long list or a deep page takes linear time.
// Only final answers are stored, as a time limit may stop a matcher anywhere and run it again.
import { SelectorType } from 'css-what';
import { type Element, firstChildOf, parentOf } from '../parse/tree';
import { cachedChildren, elementAfter, elementBefore, elementFrom } from './adapter';

/** `scope` is the element that `:scope` means; without one it means the root. */
export type Matcher = (element: Element, scope?: Element) => boolean;

/** Gives the answers that are known for a scope. */
export type Memory<T> = (scope: Element | undefined) => WeakMap<Element, T>;

type Move = (element: Element) => Element | undefined;

/** Answers that depend on `:scope` are forgotten when it changes. None keeps a page alive. */
export function memory<T>(dependsOnScope: boolean): Memory<T> {
  const unscoped = new WeakMap<Element, T>();
  let latest = new WeakMap<Element, WeakMap<Element, T>>();
  return (scope) => {
    if (!dependsOnScope || !scope) return unscoped;
    if (!latest.has(scope)) latest = new WeakMap([[scope, new WeakMap()]]);
    return latest.get(scope)!;
  };
}

/** Matches `b` in `a COMBINATOR b`, where `other` matches `a`. */
export function lookingBack(combinator: SelectorType, other: Matcher, known: Memory<boolean>): Matcher {
  if (combinator === SelectorType.Child) return neighbour(parentOf, other);
  if (combinator === SelectorType.Adjacent) return neighbour(elementBefore, other);
  return anyAlong(combinator === SelectorType.Sibling ? elementBefore : parentOf, other, known);
}

/** Matches `a` in `a COMBINATOR b`, where `other` matches `b`, as `:has()` asks. */
export function lookingAhead(combinator: SelectorType, other: Matcher, known: Memory<boolean>): Matcher {
  if (combinator === SelectorType.Child) return anyChild(other, known);
  if (combinator === SelectorType.Adjacent) return neighbour(elementAfter, other);
  return combinator === SelectorType.Sibling ? anyAlong(elementAfter, other, known) : anyDescendant(other, known);
}

function neighbour(step: Move, matches: Matcher): Matcher {
  return (element, scope) => {
    const other = step(element);
    return other !== undefined && matches(other, scope);
  };
}

/** Remembers, of each element that it passes, whether that one or one further along matches. */
function anyAlong(step: Move, matches: Matcher, known: Memory<boolean>): Matcher {
  return (element, scope) => {
    const answers = known(scope);
    const passed: Element[] = [];
    let answer: boolean | undefined;
    for (let other = step(element); other && answer === undefined; other = step(other)) {
      answer = answers.get(other);
      if (answer !== undefined) break;
      passed.push(other);
      if (matches(other, scope)) answer = true;
    }
    for (const other of passed) answers.set(other, answer ?? false);
    return answer ?? false;
  };
}

function anyChild(matches: Matcher, known: Memory<boolean>): Matcher {
  return (element, scope) => {
    const answers = known(scope);
    const answer = answers.get(element) ?? cachedChildren(element).some((child) => matches(child, scope));
    answers.set(element, answer);
    return answer;
  };
}

/** Remembers, of each element that it enters, whether that one holds a match. */
function anyDescendant(matches: Matcher, known: Memory<boolean>): Matcher {
  return (element, scope) => {
    const answers = known(scope);
    if (answers.has(element)) return answers.get(element)!;
    const entered = [element];
    for (let next = elementFrom(firstChildOf(element)); entered.length > 0;) {
      if (!next) {
        const searched = entered.pop()!;
        answers.set(searched, false);
        next = elementAfter(searched);
        continue;
      }
      const child = elementFrom(firstChildOf(next));
      const holdsMatch = child ? answers.get(next) : false;
      if (holdsMatch || matches(next, scope)) {
        for (const holder of entered) answers.set(holder, true);
        return true;
      }
      if (holdsMatch === undefined) entered.push(next);
      next = holdsMatch === undefined ? child : elementAfter(next);
    }
    return false;
  };
}
