// What runs inside the page. Each function is sent as its source text, so it uses nothing of this module.

interface Snapshot {
  /** With the shadow roots. */
  html: string;
  /** Those that are still to fire, in milliseconds. */
  timers: { delay: number; age: number }[];
  /** Whether an animation runs, or a script waits for a frame or an idle moment. */
  awaitsFrame: boolean;
  /** Whether an element that shows has `aria-busy`. */
  isBusy: boolean;
  /** The addresses whose answers the page could not read as JSON. */
  notJson: string[];
}

export interface Probe {
  snapshot(): Snapshot;
  /** The first match that shows, also inside shadow roots. Throws for a selector that the browser does not take. */
  find(selector: string, mustBeEnabled: boolean): Element | undefined;
  /** Whether a click at its middle would reach it. */
  isReachable(element: Element): boolean;
  /** Scrolls the page, and each box in it that scrolls, down by a screen. False if all were at their end. */
  scrollDown(): boolean;
}

declare global {
  var htmlContractProbe: Probe;
}

/** Runs before the page's own scripts. */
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

  const timers = new Map<number, { delay: number; setAt: number }>();
  const now = performance.now.bind(performance);
  const scope = window as unknown as Record<string, (...values: unknown[]) => number>;
  for (const kind of ['Timeout', 'Interval']) {
    const [set, clear] = [scope[`set${kind}`]!, scope[`clear${kind}`]!];
    scope[`set${kind}`] = (handler, delay, ...rest) => {
      if (typeof handler !== 'function') return set(handler, delay, ...rest);
      const note = (): void => void timers.set(id, { delay: Number(delay) || 0, setAt: now() });
      const id = set(() => {
        if (kind === 'Interval') note();
        else timers.delete(id);
        handler.apply(window, rest);
      }, delay);
      note();
      return id;
    };
    scope[`clear${kind}`] = (id) => (timers.delete(id as number), clear(id));
  }

  const frames = new Set<string>();
  for (const kind of ['AnimationFrame', 'IdleCallback']) {
    const [request, cancel] = [scope[`request${kind}`]!, scope[`cancel${kind}`]!];
    scope[`request${kind}`] = (handler, options) => {
      if (typeof handler !== 'function') return request(handler, options);
      const id = request((time: unknown) => {
        frames.delete(kind + id);
        handler(time);
      }, options);
      frames.add(kind + id);
      return id;
    };
    scope[`cancel${kind}`] = (id) => (frames.delete(kind + (id as number)), cancel(id));
  }

  const notJson = new Set<string>();
  // oxlint-disable-next-line unbound-method
  const { json } = Response.prototype;
  Response.prototype.json = async function () {
    try {
      const value: unknown = await json.call(this);
      notJson.delete(this.url);
      return value;
    } catch (error) {
      if (error instanceof SyntaxError && this.url && this.status === 200) notJson.add(this.url);
      throw error;
    }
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
      const content = root?.getHTML({ shadowRoots: rootsFrom(document).slice(1) as ShadowRoot[] }) ?? '';
      return {
        html: `${doctype ? new XMLSerializer().serializeToString(doctype) : ''}\n${start}${content}</html>\n`,
        timers: [...timers.values()].map(({ delay, setAt }) => ({ delay, age: now() - setAt })),
        awaitsFrame: frames.size > 0 || document.getAnimations().some(({ playState }) => playState === 'running'),
        isBusy: probe.find('[aria-busy=true i]', false) !== undefined,
        notJson: [...notJson],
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
      // The elements around the one with the text contain that text too.
      return text ? matches.find((each, index) => !each.contains(matches[index + 1] ?? null)) : matches[0];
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

/** A screen at a time, as what is jumped over never learns that it came into view. False if nothing could scroll. */
export async function scrollToEnd(maxScreens: number): Promise<boolean> {
  let screens = 0;
  while (screens < maxScreens && htmlContractProbe.scrollDown()) {
    screens++;
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  }
  return screens > 0;
}

/** Chooses a select's option, or readies a text control for typing. */
export function prepareControl(element: Element, value: string): 'done' | 'type' | 'not-fillable' {
  const isPicker = element instanceof HTMLInputElement && /date|time|month|week|range|color/.test(element.type);
  if (element instanceof HTMLSelectElement || isPicker) {
    const options = element instanceof HTMLSelectElement ? [...element.options] : [{ value, label: value }];
    const option = options.find((each) => each.value === value) ?? options.find((each) => each.label === value);
    // React replaces the element's own setter, and takes what goes through that for no change.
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
