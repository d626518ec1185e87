// Builds all of a webview's DOM. Strings become text nodes and are never parsed as markup, so page text cannot inject
// HTML.

type NodeContent = Node | string | false | undefined;

/** For each element that `redraw` has filled, the data that its children show, as JSON. */
const shownData = new WeakMap<HTMLElement, string>();

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = '',
  ...children: NodeContent[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  if (className) node.className = className;
  setChildren(node, ...children);
  return node;
}

export function setChildren(parent: HTMLElement, ...children: NodeContent[]): void {
  shownData.delete(parent);
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function button(className: string, label: string, onClick: () => void, title?: string): HTMLButtonElement {
  const node = element('button', className, label);
  if (title) node.title = title;
  node.addEventListener('click', onClick);
  return node;
}

export function toggleButton(
  className: string,
  label: string,
  isOn: boolean,
  onClick: () => void,
  title?: string,
): HTMLButtonElement {
  return Object.assign(button(className, label, onClick, title), { ariaPressed: `${isOn}` });
}

/**
 * Replaces the children of `parent` with those that `draw` makes from `data`, unless they already show the same data.
 * Replacing a control loses a click that is under way, and closes an open list. If one of the controls had the focus,
 * the new control in that position gets it.
 */
export function redraw(parent: HTMLElement, data: unknown[], draw: () => NodeContent[]): void {
  const json = JSON.stringify(data);
  if (shownData.get(parent) === json) return;
  const controls = (): HTMLElement[] => [...parent.querySelectorAll<HTMLElement>('button, select, [tabindex]')];
  const focused = document.hasFocus() ? controls().indexOf(document.activeElement as HTMLElement) : -1;
  setChildren(parent, ...draw());
  shownData.set(parent, json);
  controls()[focused]?.focus({ preventScroll: true });
}

interface Host<Message, State> {
  postMessage(this: void, message: Message): void;
  getState(): State | undefined;
  setState(state: State): void;
}

declare function acquireVsCodeApi<Message, State>(): Host<Message, State>;

export function connectToHost<Message, State = never>(): Host<Message, State> {
  return acquireVsCodeApi();
}
