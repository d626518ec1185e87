import { type Budget, reduce } from '../reduce';
import { type Fragment, fragmentsLeft } from './pieces';

/** Takes out the tags of the bare `div` and `span` elements around what had to stay. */
export function unwrap(top: Fragment, budget: Budget, holds: () => boolean): void {
  const wrappers = fragmentsLeft(top).filter(
    ({ kind, name, parts, close }) =>
      kind === 'element' &&
      close &&
      /^(?:div|span)$/.test(name!) &&
      parts[0]!.parts.every(({ isRemoved }) => isRemoved),
  );
  const setShown = (some: readonly Fragment[], isShown: boolean): void => {
    for (const wrapper of some)
      [wrapper.parts[0]!.isRemoved, wrapper.close] = [!isShown, isShown ? `</${wrapper.name}>` : ''];
  };
  const tryWithout = (some: readonly Fragment[]): boolean => {
    setShown(some, false);
    const isHarmless = holds();
    setShown(some, !isHarmless);
    return isHarmless;
  };
  reduce(wrappers, { budget, tryWithout });
}
