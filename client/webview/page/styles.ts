// The styles of the rendered page: our marks, the plain styles, and fixes that make the page's own styles work without
// scripts.
import type { Drawing } from '../../../server/protocol';

/** Colours that stand out on both white and black. */
export const COLOURS = ['#2f81f7', '#1fa34a', '#c45bdb', '#d9822b', '#0fa3a3', '#e2558b', '#8a7cf0', '#9a9a16'];

const THEME_VARIABLES = ['editor-background', 'editor-foreground', 'textLink-foreground', 'font-family'];
const MIN_CONTRAST = 2.5;
/** The heights, as fractions of the window, at which the window's centre line is probed for a dialog or a banner. */
const PROBED_HEIGHTS = [0.5, 0.75, 0.9, 0.97];

/**
 * These rules are in the first cascade layer. There, `!important` rules beat all of the page's rules, and normal rules
 * lose.
 */
const BASE_CSS = `@layer drawn {
  html, body { visibility: visible !important; opacity: 1 !important; position: static !important; }
  html { display: block !important; overflow: auto !important; scroll-padding: 0 !important; }
  body { overflow: visible !important; }
  *, ::before, ::after {
    animation-duration: 0s !important; animation-delay: 0s !important; transition: none !important; scroll-behavior: auto !important;
    cursor: default !important; pointer-events: auto !important; content-visibility: visible !important;
  }
  ::before, ::after { pointer-events: none !important; }
  [data-drawn-href] { color: #00e; text-decoration: underline; }
  ::highlight(found) { background: #ffe066; color: black; }
  ::highlight(current) { background: #ff9632; color: black; }
  [data-drawn-as=pre], [data-drawn-as=textarea], [data-drawn-as=xmp] { white-space: pre-wrap; }
  span[data-drawn-as=select] { display: inline-block; max-height: 3em; padding: 0 4px; border: 1px solid gray; overflow: auto; }
  span[data-drawn-label]:not([hidden]) {
    all: initial; display: inline-block; position: static !important; box-sizing: border-box;
    width: auto !important; max-width: 100% !important; height: auto !important; margin: 1px; padding: 1px 5px;
    border: 1px dashed #888; border-radius: 3px; background: #8882; color: inherit; visibility: inherit;
    font: 11px var(--font-family) !important; vertical-align: middle;
    overflow: hidden; text-overflow: ellipsis; white-space: nowrap;
  }
  span[data-drawn-label]::before { content: attr(data-drawn-label) !important; }
  div[data-drawn-name] { padding: 1px 4px; }
  div[data-drawn-name]:has(> div) { margin-block: 4px; border-inline-start: 1px solid #8886; }
  div[data-drawn-name] > div { margin-inline-start: 14px; }
  [data-drawn-name]::before {
    content: attr(data-drawn-name); margin-inline-end: 0.7em; color: var(--textLink-foreground); font: 12px monospace;
  }
  [data-drawn-skipped] { opacity: 0.4 !important; }
  [data-drawn-record] { outline: 1px dashed #888 !important; outline-offset: 1px !important; }
  ${COLOURS.map((colour, at) => `[data-drawn-colour="${at}"] { --drawn-colour: ${colour} !important; }`).join('')}
  [data-drawn-colour] {
    outline: 2px solid var(--drawn-colour) !important; outline-offset: -1px !important;
    box-shadow: inset 0 0 0 100vmax color-mix(in srgb, var(--drawn-colour) 14%, transparent) !important;
  }
  [data-drawn-finding] { outline: 2px dashed #c08a00 !important; outline-offset: 1px !important; }
  [data-drawn-finding=error] { outline-color: #f03e3e !important; }
  [data-drawn-lit] { box-shadow: inset 0 0 0 100vmax #ffc80055, 0 0 0 3px #ffc800 !important; }
}`;

/**
 * Fallbacks for a page whose style sheets are missing. Otherwise an icon would fill the window, and cells would run
 * together.
 */
export const FALLBACK_CSS = `@layer drawn {
  html { font-family: var(--font-family); }
  svg:not([width], [height], svg *) { width: 1em; height: 1em; }
  td, th { padding: 2px 6px; vertical-align: top; }
}`;

const PLAIN_CSS = `@layer drawn {
  html { background: var(--editor-background); color: var(--editor-foreground); font: 14px/1.45 var(--font-family); }
  body { margin: 12px; overflow-wrap: break-word; }
  a { color: var(--textLink-foreground); }
  table { border-collapse: collapse; }
  td, th { padding: 2px 6px; vertical-align: top; border: 1px solid #8886; }
  pre { white-space: pre-wrap; }
  mark { background: #8884; color: inherit; }
  button { border: 1px solid #888; background: none; color: inherit; font: inherit; }
  span + span, span + a, a + a, a + span { margin-inline-start: 0.2em; }
}`;

/**
 * Returns a function that returns the style sheets for the document or for a host's shadow root. If `pageStyles` is undefined,
 * it returns the plain styles.
 */
export function sheetsFor(
  frame: Document,
  pageStyles: Drawing['styles'],
): (host: number | undefined) => CSSStyleSheet[] {
  const theme = getComputedStyle(document.documentElement);
  const variables = THEME_VARIABLES.map((name) => `--${name}: ${theme.getPropertyValue(`--vscode-${name}`)};`).join('');
  // Each instance of a web component has the same style sheet, so parse each text only once.
  const parsed = new Map<string, CSSStyleSheet>();
  // A constructed style sheet ignores `@import`, and can be used only in the window that created it.
  const sheetOf = (text: string): CSSStyleSheet => {
    if (!parsed.has(text)) parsed.set(text, new frame.defaultView!.CSSStyleSheet()).get(text)!.replaceSync(text);
    return parsed.get(text)!;
  };
  const base = sheetOf(`@layer drawn { :root { ${variables} } } ${BASE_CSS}`);
  const byHost = new Map<number | undefined, CSSStyleSheet[]>();
  for (const { css, host } of pageStyles ?? [{ css: PLAIN_CSS }]) {
    if (!byHost.has(host)) byHost.set(host, [base]);
    byHost.get(host)!.push(sheetOf(css));
  }
  return (host) => byHost.get(host) ?? [base];
}

/**
 * Shows a hidden body, and moves away dialogs and banners that cover the page, as no script will do so. Headers and
 * sidebars stay.
 */
export function clearOverlays(page: Document): void {
  const { body, documentElement } = page;
  if (getComputedStyle(body).display === 'none') body.style.setProperty('display', 'block', 'important');
  const { clientWidth, clientHeight } = documentElement;
  const fixedElements = new Set<HTMLElement>();
  for (const share of PROBED_HEIGHTS) {
    for (const hit of page.elementsFromPoint(clientWidth / 2, clientHeight * share)) {
      for (let node = hit as HTMLElement | null; node; node = node.parentElement)
        if (getComputedStyle(node).position === 'fixed') fixedElements.add(node);
    }
  }
  const half = fixedElements.size > 0 ? body.textContent.length / 2 : 0;
  for (const node of fixedElements) {
    const { length } = node.textContent.trim();
    // A fixed element without text is a backdrop. A fixed element with most of the text is the page itself.
    if (length === 0) node.style.setProperty('display', 'none', 'important');
    else if (length < half) node.style.setProperty('position', 'static', 'important');
  }
}

/**
 * Moves all fixed and sticky elements into the flow. If a style sheet is missing, they may be transparent or cover
 * content.
 */
export function makeFixedElementsStatic(page: Document): void {
  const fixedElements = [...page.querySelectorAll<HTMLElement>('body *')].filter((node) =>
    /^(?:fixed|sticky)$/.test(getComputedStyle(node).position),
  );
  for (const node of fixedElements) node.style.setProperty('position', 'static', 'important');
}

/** Recolours text with too little contrast, such as text that was meant for a background image that is missing. */
export function fixLowContrast(textElements: readonly HTMLElement[]): void {
  const backgrounds = new Map<Element, number | undefined>();
  const backgroundOf = (node: Element | null): number | undefined => {
    if (!node) return 1;
    if (!backgrounds.has(node)) {
      const { backgroundColor, backgroundImage } = getComputedStyle(node);
      const own = luminanceOf(backgroundColor);
      backgrounds.set(
        node,
        backgroundImage.includes('gradient') ? undefined : (own ?? backgroundOf(flatTreeParentOf(node))),
      );
    }
    return backgrounds.get(node);
  };
  // Read all styles before writing any. Otherwise each write would force a new layout.
  const faint = textElements.filter((node) => {
    const [background, foreground] = [backgroundOf(node), luminanceOf(getComputedStyle(node).color)];
    if (background === undefined || foreground === undefined) return false;
    return (Math.max(background, foreground) + 0.05) / (Math.min(background, foreground) + 0.05) < MIN_CONTRAST;
  });
  for (const node of faint)
    node.style.setProperty('color', backgrounds.get(node)! > 0.2 ? '#222' : '#eee', 'important');
}

function flatTreeParentOf(node: Element): Element | null {
  return node.assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host ?? null;
}

/** Returns a colour's luminance, or undefined if the colour is mostly transparent or not in sRGB. */
function luminanceOf(colour: string): number | undefined {
  const [red, green, blue, alpha = 1] = /^rgba?\((.*)\)$/.exec(colour)?.[1]!.split(',').map(Number) ?? [];
  const linear = (channel = 0): number => (channel / 255) ** 2.2;
  return red === undefined || alpha < 0.5
    ? undefined
    : 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}
