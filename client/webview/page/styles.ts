// How the drawn page looks: its own styles made safe to read without their other half, or plain ones, and our marks.

/** They stand out on white and on black. */
export const COLOURS = ['#2f81f7', '#1fa34a', '#c45bdb', '#d9822b', '#0fa3a3', '#e2558b', '#8a7cf0', '#9a9a16'];

const THEME = ['editor-background', 'editor-foreground', 'textLink-foreground', 'font-family'];
const MIN_CONTRAST = 2.5;

/** The first layer's important rules win over all of the page's, and its other rules lose to them. */
const BASE = `@layer drawn {
  html, body {
    display: block !important; visibility: visible !important; opacity: 1 !important; position: static !important;
    height: auto !important; overflow: visible !important;
  }
  *, ::before, ::after {
    animation: none !important; transition: none !important; scroll-behavior: auto !important;
    cursor: default !important; pointer-events: auto !important; content-visibility: visible !important;
  }
  ::before, ::after { pointer-events: none !important; }
  html { background: white; color: black; font-family: var(--font-family); }
  body { font-size: 14px; }
  td, th { padding: 2px 6px; vertical-align: top; }
  a { color: #0645ad; text-decoration: underline; }
  [data-drawn-as=pre], [data-drawn-as=textarea], [data-drawn-as=xmp] { white-space: pre-wrap; }
  [data-drawn-as=select] { display: inline-block; max-height: 3em; padding: 0 4px; border: 1px solid gray; overflow: auto; }
  [data-drawn-label] {
    all: initial; display: inline-block !important; position: static !important; box-sizing: border-box;
    width: auto !important; max-width: 100% !important; height: auto !important; margin: 1px; padding: 1px 5px;
    border: 1px dashed #888; border-radius: 3px; background: #8882; color: inherit; visibility: inherit;
    font: 11px var(--font-family) !important; vertical-align: middle;
    overflow: hidden; text-overflow: ellipsis; white-space: nowrap;
  }
  [data-drawn-label]::before { content: attr(data-drawn-label) !important; }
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

const PLAIN = `@layer drawn {
  html { background: var(--editor-background); color: var(--editor-foreground); font-size: 14px; line-height: 1.45; }
  body { margin: 12px; overflow-wrap: break-word; }
  a { color: var(--textLink-foreground); }
  table { border-collapse: collapse; }
  td, th { border: 1px solid #8886; }
  pre { white-space: pre-wrap; }
  mark { background: #8884; color: inherit; }
  button { border: 1px solid #888; background: none; color: inherit; font: inherit; }
  span + span, span + a, a + a, a + span { margin-inline-start: 0.2em; }
}`;

/** Without `own`, the plain styles. */
export function sheetsFor(frame: Document, own: readonly string[] | undefined): CSSStyleSheet[] {
  const theme = getComputedStyle(document.documentElement);
  const variables = THEME.map((name) => `--${name}: ${theme.getPropertyValue(`--vscode-${name}`)};`).join('');
  // A constructed sheet ignores `@import`, and belongs to the window that made it.
  const sheetOf = (text: string): CSSStyleSheet => {
    const sheet = new frame.defaultView!.CSSStyleSheet();
    sheet.replaceSync(text);
    return sheet;
  };
  const sheets = (own ?? [PLAIN]).map(sheetOf);
  const rules = sheets.flatMap(({ cssRules }) => [...cssRules]);
  for (const rule of rules as Partial<CSSStyleRule>[]) {
    if (rule.style) unpin(rule.style);
    for (const inner of rule.cssRules ?? []) rules.push(inner);
  }
  return [sheetOf(`@layer drawn { :root { ${variables} } } ${BASE}`), ...sheets];
}

/** No script will ever close a banner or a dialog that is pinned over the page. */
export function unpin(style: CSSStyleDeclaration): void {
  if (style.position === 'fixed' || style.position === 'sticky') style.setProperty('position', 'static');
}

/** Text that was meant to stand on a picture, or on a colour from a missing style sheet, gets a colour that shows. */
export function makeLegible(holders: readonly HTMLElement[]): void {
  const grounds = new Map<Element, number | undefined>();
  const groundOf = (node: Element | null): number | undefined => {
    if (!node) return 1;
    if (!grounds.has(node)) {
      const { backgroundColor, backgroundImage } = getComputedStyle(node);
      const own = luminanceOf(backgroundColor);
      grounds.set(node, backgroundImage.includes('gradient') ? undefined : (own ?? groundOf(node.parentElement)));
    }
    return grounds.get(node);
  };
  // All reads come before the writes, or each would lay the page out again.
  const faint = holders.filter((node) => {
    const [ground, ink] = [groundOf(node), luminanceOf(getComputedStyle(node).color)];
    if (ground === undefined || ink === undefined) return false;
    return (Math.max(ground, ink) + 0.05) / (Math.min(ground, ink) + 0.05) < MIN_CONTRAST;
  });
  for (const node of faint) node.style.setProperty('color', grounds.get(node)! > 0.2 ? '#222' : '#eee', 'important');
}

/** Undefined for a colour that is mostly transparent, or not in sRGB. */
function luminanceOf(colour: string): number | undefined {
  const [red, green, blue, alpha = 1] = /^rgba?\((.*)\)$/.exec(colour)?.[1]!.split(',').map(Number) ?? [];
  const linear = (channel = 0): number => (channel / 255) ** 2.2;
  return red === undefined || alpha < 0.5
    ? undefined
    : 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}
