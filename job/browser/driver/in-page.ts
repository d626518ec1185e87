// Functions that run inside the page. Each is sent as source text, so it must not refer to anything else in this
// module.

interface Snapshot {
  /** The page's HTML, including its shadow roots. */
  html: string;
  /** True if a visible element has `aria-busy="true"`. */
  isBusy: boolean;
}

export interface Probe {
  snapshot(): Snapshot;
  /** Returns the first visible match, also inside shadow roots. Throws if the browser rejects the selector. */
  find(selector: string, mustBeEnabled: boolean): Element | undefined;
  /**
   * Returns up to `max` elements, spread over the page, whose text is one of `values`. If there are none, any elements
   * with text are used.
   */
  elementsWithText(values: string[], max: number): Element[];
  /** True if a click at the element's centre would hit the element, because nothing covers it. */
  isReachable(element: Element): boolean;
  /** Scrolls the page and each scrollable box down by one screen. Returns false if all were already at the bottom. */
  scrollDown(): boolean;
}

declare global {
  var htmlContractProbe: Probe;
}

/** Defines `htmlContractProbe`. Must run before the page's own scripts, to capture their closed shadow roots. */
export function installProbe(): void {
  const closedRoots = new WeakMap<Element, ShadowRoot>();
  // oxlint-disable-next-line unbound-method
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (init) {
    const root = attachShadow.call(this, init);
    closedRoots.set(this, root);
    return root;
  };
  const rootsFrom = (root: Document | ShadowRoot): (Document | ShadowRoot)[] => [
    root,
    ...[...root.querySelectorAll('*')].flatMap((element) => {
      const inner = element.shadowRoot ?? closedRoots.get(element);
      return inner ? rootsFrom(inner) : [];
    }),
  ];
  const selectAll = (css: string): Element[] => rootsFrom(document).flatMap((root) => [...root.querySelectorAll(css)]);

  // We cannot observe a shared worker, so the API is removed. Pages have a fallback, because some browsers lack it too.
  Reflect.deleteProperty(window, 'SharedWorker');

  /** Returns a `<style>` with the rules that scripts inserted through the CSSOM, which are not in the markup. */
  const insertedStyles = (): string => {
    const empty = [...document.querySelectorAll('style')].filter(({ textContent }) => !textContent.trim());
    const sheets = [...empty.flatMap(({ sheet }) => sheet ?? []), ...document.adoptedStyleSheets];
    const css = sheets.flatMap(({ cssRules }) => Array.from(cssRules, ({ cssText }) => cssText)).join('\n');
    return css && `<style>${css.replaceAll('</', '<\\/')}</style>`;
  };

  const probe: Probe = {
    snapshot() {
      const { doctype, documentElement: root, head } = document;
      // The markup is saved in UTF-8, whatever the server sent.
      const declarations = [...document.querySelectorAll('meta[charset], meta[http-equiv=content-type i]')];
      if (declarations.length !== 1 || declarations[0]!.getAttribute('charset')?.toLowerCase() !== 'utf-8') {
        for (const meta of declarations) meta.remove();
        head?.appendChild(document.createElement('meta')).setAttribute('charset', 'utf-8');
      }
      const start = (root?.cloneNode() as Element | undefined)?.outerHTML.replace(/<\/[^<]*$/, '') ?? '';
      const markup = root?.getHTML({ shadowRoots: rootsFrom(document).slice(1) as ShadowRoot[] }) ?? '';
      const styles = head && insertedStyles();
      const content = styles
        ? markup.replace(head.outerHTML, (own) => `${own.slice(0, -'</head>'.length)}${styles}</head>`)
        : markup;
      return {
        html: `${doctype ? new XMLSerializer().serializeToString(doctype) : ''}\n${start}${content}</html>\n`,
        isBusy: probe.find('[aria-busy=true i]', false) !== undefined,
      };
    },
    find(selector, mustBeEnabled) {
      const [, css = selector, , text = ''] = /^([^]*?):contains\((["']?)([^]*)\2\)\s*$/.exec(selector) ?? [];
      const matches = selectAll(/(?:^|[\s>+~])$/.test(css) ? `${css}*` : css).filter(
        (element) =>
          element.checkVisibility({ visibilityProperty: true }) &&
          element.textContent.replace(/\s+/g, ' ').includes(text) &&
          !(mustBeEnabled && element.closest(':disabled, [aria-disabled=true], .disabled')),
      );
      // Ancestors contain the text too, so return the innermost match.
      return text ? matches.find((each, index) => !each.contains(matches[index + 1] ?? null)) : matches[0];
    },
    elementsWithText(values, max) {
      const texts = selectAll('body *:not(script, style), :host *:not(script, style)').flatMap((element) => {
        const own = [...element.childNodes].filter(({ nodeType }) => nodeType === Node.TEXT_NODE);
        const text = own.map(({ nodeValue }) => nodeValue).join('');
        return text.trim() ? { element, text: text.trim().replace(/\s+/g, ' ') } : [];
      });
      const known = new Set(values);
      const read = texts.filter(({ text }) => known.has(text));
      const all = read[0] ? read : texts;
      return all
        .filter((_, at) => (all.length - 1 - at) % Math.ceil(all.length / max) === 0)
        .map(({ element }) => element);
    },
    isReachable(element) {
      element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
      const { x, y, width, height } = element.getClientRects()[0] ?? element.getBoundingClientRect();
      const hit = (element.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2);
      return element.contains(hit) || hit?.closest('label')?.control === element;
    },
    scrollDown() {
      const boxes = selectAll('*').filter(
        (box) =>
          box === document.scrollingElement ||
          (box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY)),
      );
      const moved = boxes.filter((box) => {
        const before = box.scrollTop;
        box.scrollBy({ top: box.clientHeight, behavior: 'instant' });
        return box.scrollTop > before;
      });
      return moved.length > 0;
    },
  };
  Object.defineProperty(window, 'htmlContractProbe', { value: probe });
}

/**
 * Scrolls one screen at a time, because a lazy loader that is jumped over never fires. Returns false if nothing
 * scrolled.
 */
export async function scrollToEnd(maxScreens: number): Promise<boolean> {
  let screens = 0;
  while (screens < maxScreens && htmlContractProbe.scrollDown()) {
    screens++;
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  }
  return screens > 0;
}

/** Sets a select or picker to `value`, or focuses a text control and selects its text so that typing replaces it. */
export function prepareControl(element: Element, value: string): 'done' | 'type' | 'not-fillable' {
  const isPicker = element instanceof HTMLInputElement && /date|time|month|week|range|color/.test(element.type);
  if (element instanceof HTMLSelectElement || isPicker) {
    const options = element instanceof HTMLSelectElement ? [...element.options] : [{ value, label: value }];
    const option = options.find((each) => each.value === value) ?? options.find((each) => each.label === value);
    // Use the prototype's setter. React overrides the element's own setter, and ignores changes that are made through
    // it.
    if (option) Reflect.set(Object.getPrototypeOf(element) as object, 'value', option.value, element);
    if (element.value !== option?.value) return 'not-fillable';
    for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true }));
    return 'done';
  }
  if (!element.matches(':read-write')) return 'not-fillable';
  (element as HTMLElement).focus();
  document.execCommand('selectAll');
  return 'type';
}
