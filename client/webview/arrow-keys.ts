// Makes a table of buttons a single Tab stop. The arrow keys move between its buttons.

/** How many rows Page Up and Page Down move. */
const PAGE_ROWS = 20;

export function enableArrowNavigation(container: HTMLElement): void {
  const buttons = [...container.querySelectorAll('button')];
  for (const button of buttons) button.tabIndex = -1;
  container.tabIndex = 0;
  // While a button has the focus, Shift+Tab must leave the container and not stop at it.
  container.addEventListener('focusin', ({ target }) => (container.tabIndex = target === container ? 0 : -1));
  container.addEventListener('focusout', () => (container.tabIndex = 0));
  container.addEventListener('keydown', (event) => {
    const current = buttons.indexOf(event.target as HTMLButtonElement);
    const moves: Record<string, () => number> = {
      ArrowLeft: () => current - 1,
      ArrowRight: () => current + 1,
      ArrowUp: () => indexAtRowOffset(buttons, current, -1),
      ArrowDown: () => indexAtRowOffset(buttons, current, 1),
      PageUp: () => indexAtRowOffset(buttons, current, -PAGE_ROWS),
      PageDown: () => indexAtRowOffset(buttons, current, PAGE_ROWS),
      Home: () => 0,
      End: () => buttons.length - 1,
    };
    const move = moves[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const startsInView = current < 0 && event.key !== 'Home' && event.key !== 'End';
    const next = startsInView ? firstInView(buttons, container.parentElement!) : buttons[move()];
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  });
}

function firstInView(buttons: readonly HTMLElement[], scroller: Element): HTMLElement | undefined {
  const { top } = scroller.getBoundingClientRect();
  return buttons.find((button) => button.getBoundingClientRect().bottom > top);
}

/**
 * Returns the index of the button `rows` rows below, or above if negative. Tables can nest, so it uses screen
 * positions.
 */
function indexAtRowOffset(buttons: readonly HTMLElement[], start: number, rows: number): number {
  const direction = Math.sign(rows);
  const { left } = buttons[start]!.getBoundingClientRect();
  let [found, remaining] = [start, Math.abs(rows)];
  let foundBox = buttons[start]!.getBoundingClientRect();
  for (let index = start + direction; buttons[index] && remaining > 0; index += direction) {
    const button = buttons[index]!;
    const box = button.getBoundingClientRect();
    const isFurther = direction > 0 ? box.top >= foundBox.bottom - 1 : box.bottom <= foundBox.top + 1;
    if (!isFurther || !isInColumn(button, left)) continue;
    [found, foundBox] = [index, box];
    remaining--;
  }
  return found;
}

/** True if the button's cell is the cell in its row that is nearest to the horizontal position `x`. */
function isInColumn(button: HTMLElement, x: number): boolean {
  const cell = button.closest('td');
  if (!cell) return true;
  const covers = (own: Element): boolean => {
    const { left, right } = own.getBoundingClientRect();
    const [isFirst, isLast] = [own.previousElementSibling?.tagName !== 'TD', !own.nextElementSibling];
    const outer = own.parentElement!.closest('td');
    return (isFirst || left <= x) && (isLast || x < right) && (!outer || covers(outer));
  };
  return covers(cell);
}
