// Matches combinators in both directions. Results are cached, so that a long list or a deep page takes linear time.
// Only final results are stored, because a time limit may interrupt a matcher anywhere and then run it again.
import { SelectorType } from 'css-what';
import { type Element, firstChildOf, parentOf } from '../parse/tree';
import { cachedChildren, elementAfter, elementBefore, elementFrom } from './adapter';

/** `scope` is the element that `:scope` matches. The default is the root element. */
export type Matcher = (element: Element, scope?: Element) => boolean;

/** Returns the cache of results for a scope. */
export type ScopedCache<T> = (scope: Element | undefined) => WeakMap<Element, T>;

type Traversal = (element: Element) => Element | undefined;

/** Results that depend on `:scope` are dropped when the scope changes. The maps are weak, so no page is kept alive. */
export function scopedCache<T>(dependsOnScope: boolean): ScopedCache<T> {
  const unscoped = new WeakMap<Element, T>();
  let latest = new WeakMap<Element, WeakMap<Element, T>>();
  return (scope) => {
    if (!dependsOnScope || !scope) return unscoped;
    if (!latest.has(scope)) latest = new WeakMap([[scope, new WeakMap()]]);
    return latest.get(scope)!;
  };
}

/** Matches `b` in `a COMBINATOR b`, where `other` matches `a`. */
export function backwardMatcher(combinator: SelectorType, other: Matcher, cacheFor: ScopedCache<boolean>): Matcher {
  if (combinator === SelectorType.Child) return neighbourMatcher(parentOf, other);
  if (combinator === SelectorType.Adjacent) return neighbourMatcher(elementBefore, other);
  return anyAlong(combinator === SelectorType.Sibling ? elementBefore : parentOf, other, cacheFor);
}

/** Matches `a` in `a COMBINATOR b`, where `other` matches `b`. This is the direction that `:has()` needs. */
export function forwardMatcher(combinator: SelectorType, other: Matcher, cacheFor: ScopedCache<boolean>): Matcher {
  if (combinator === SelectorType.Child) return anyChild(other, cacheFor);
  if (combinator === SelectorType.Adjacent) return neighbourMatcher(elementAfter, other);
  return combinator === SelectorType.Sibling ? anyAlong(elementAfter, other, cacheFor) : anyDescendant(other, cacheFor);
}

function neighbourMatcher(step: Traversal, matches: Matcher): Matcher {
  return (element, scope) => {
    const other = step(element);
    return other !== undefined && matches(other, scope);
  };
}

/** For each element that it visits, caches whether that element or any element further along matches. */
function anyAlong(step: Traversal, matches: Matcher, cacheFor: ScopedCache<boolean>): Matcher {
  return (element, scope) => {
    const results = cacheFor(scope);
    const visited: Element[] = [];
    let result: boolean | undefined;
    for (let other = step(element); other && result === undefined; other = step(other)) {
      result = results.get(other);
      if (result !== undefined) break;
      visited.push(other);
      if (matches(other, scope)) result = true;
    }
    for (const other of visited) results.set(other, result ?? false);
    return result ?? false;
  };
}

function anyChild(matches: Matcher, cacheFor: ScopedCache<boolean>): Matcher {
  return (element, scope) => {
    const results = cacheFor(scope);
    const result = results.get(element) ?? cachedChildren(element).some((child) => matches(child, scope));
    results.set(element, result);
    return result;
  };
}

/** For each element that it enters, caches whether that element has a matching descendant. */
function anyDescendant(matches: Matcher, cacheFor: ScopedCache<boolean>): Matcher {
  return (element, scope) => {
    const results = cacheFor(scope);
    if (results.has(element)) return results.get(element)!;
    const entered = [element];
    for (let next = elementFrom(firstChildOf(element)); entered.length > 0;) {
      if (!next) {
        const searched = entered.pop()!;
        results.set(searched, false);
        next = elementAfter(searched);
        continue;
      }
      const child = elementFrom(firstChildOf(next));
      const containsMatch = child ? results.get(next) : false;
      if (containsMatch || matches(next, scope)) {
        for (const ancestor of entered) results.set(ancestor, true);
        return true;
      }
      if (containsMatch === undefined) entered.push(next);
      next = containsMatch === undefined ? child : elementAfter(next);
    }
    return false;
  };
}
