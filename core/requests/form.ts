// Fills in a page's form, and builds the request that a browser would send for it.
import type { SubmitPlan } from '../contract/plan';
import type { Config } from '../contract/schema';
import { Refusal } from '../errors';
import { isDisabled } from '../fields/links';
import { type DataOf, finding, type Place } from '../findings/findings';
import { ancestorsOf, descendantsOf, type Document, type Element, startTagOf } from '../parse/tree';
import { selectAll } from '../select/select';
import { withEncodedQuery } from '../types/url';
import { REDACTED, resolveUrl, secrecyOf } from '../url';
import { nearest, quote } from '../wording';
import { Filler, ruleIn } from './fill';
import {
  type Control,
  controlsOf,
  initialValues,
  isBox,
  isForm,
  isSubmitButton,
  optionsOf,
  valueOf,
} from './form-controls';
import { encodedBody, encodingOfForm, type Entry, urlEncoded } from './form-encoding';
import { type Headers, isWebAddress, type Request, type RequestContext } from './request';

export interface FormPage {
  document: Document;
  /** The page's URL, including any secrets, because a form without an action is submitted to this URL. */
  url: string | undefined;
}

/** For `next.submit`: returns the enabled link or button that leads to the next page, or undefined on the last page. */
export function nextControl(document: Document, { next }: Config): Element | undefined {
  const { value, rule } = next!.control!;
  return selectAll(document, value, rule).find((element) => !isDisabled(element));
}

/**
 * Builds the request for `request.submit` or `next.submit`. For `next.submit`, pass the current page's number. Throws a
 * `Refusal`.
 */
export function submittedForm(
  page: FormPage,
  submit: SubmitPlan,
  config: Config,
  context: RequestContext,
  pageNumber = 1,
): Request {
  const { document } = page;
  const isNext = submit === config.next?.submit;
  const rule = isNext ? 'next.submit' : 'request.submit';
  const clicked = isNext ? nextControl(document, config) : undefined;
  const buttons = submit.button === undefined ? [] : selectAll(document, submit.button, `${rule}.button`);
  const element = findForm(document, submit.form, buttons[0] ?? clicked, rule);
  const filler = new Filler(config.vars, context, isNext ? { page: pageNumber } : {});
  const form = new Form(element, document, filler, config.allow, rule);
  if (submit.button !== undefined) form.pressOneOf(buttons, submit.button);
  // A link's script submits the form without any button. Pressing the form's first button would start a new search.
  else if (clicked) form.click(clicked);
  else form.pressEnter();
  for (const [name, written] of Object.entries(submit.with)) form.enter(name, written);
  return { ...form.request(page.url), inputs: filler.inputs };
}

function findForm(
  document: Document,
  selector: string | undefined,
  button: Element | undefined,
  rule: string,
): Element {
  const forms = document.elements.filter(isForm);
  const id = button?.attribute('form');
  const around = button ? ancestorsOf(button) : [];
  const owner = forms.find((form) => (id === undefined ? around.includes(form) : form.attribute('id') === id));
  const matches = selector === undefined ? forms : selectAll(document, selector, `${rule}.form`).filter(isForm);
  if (owner && matches.includes(owner)) return owner;
  if (matches.length === 1) return matches[0]!;
  const data = { selector: selector ?? 'form', matches: matches.length, forms: forms.map(selectorOf) };
  throw new Refusal(
    finding('form-not-found', data, { rule: `${rule}.form`, range: matches[1] && startTagOf(matches[1]) }),
  );
}

/** Returns a selector that identifies the element in a message. */
function selectorOf(element: Element): string {
  const attribute = ['id', 'name', 'value', 'action', 'class'].find((name) => element.attribute(name));
  if (!attribute) return element.name;
  const value = element.attribute(attribute)!;
  // Show only the start of an action URL, because the rest may contain a session id.
  const [start = ''] = attribute === 'action' ? value.split(/[?;#]/) : [value];
  return `${element.name}[${attribute}${start === value ? '' : '^'}=${quote(start)}]`;
}

class Form {
  private readonly controls: Control[];
  private readonly values: Map<Control, string[]>;
  private pressed?: Control;

  constructor(
    private readonly element: Element,
    private readonly document: Document,
    private readonly filler: Filler,
    private readonly allowed: readonly string[],
    private readonly rule: string,
  ) {
    this.controls = controlsOf(element, document);
    this.values = initialValues(this.controls);
  }

  private get buttons(): Control[] {
    return this.controls.filter(isSubmitButton);
  }

  /**
   * Presses the first enabled button, or else the first disabled button, since scripts often enable a button once the
   * form is filled in.
   */
  pressEnter(): void {
    this.pressed = this.buttons.find((button) => !button.isDisabled) ?? this.buttons[0];
  }

  click(target: Element): void {
    const near = new Set([target, ...ancestorsOf(target), ...descendantsOf(target)]);
    this.pressed = this.buttons.find(({ element }) => near.has(element));
  }

  pressOneOf(matches: readonly Element[], selector: string): void {
    this.pressed = this.buttons.find(({ element }) => matches.includes(element));
    if (this.pressed) return;
    const data = { button: selector, names: this.buttons.map(({ element }) => selectorOf(element)) };
    throw new Refusal(finding('form-control-not-found', data, this.place(`${this.rule}.button`)));
  }

  enter(name: string, written: SubmitPlan['with'][string]): void {
    const rule = ruleIn(`${this.rule}.with`, name);
    const named = this.controls.filter((control) => control.name === name && name !== '');
    if (named.length === 0) {
      const names = [...new Set(this.controls.map((control) => control.name))].filter(Boolean);
      const data = { name, names, meant: nearest(name, names, String) };
      throw new Refusal(finding('form-control-not-found', data, this.place(rule)));
    }
    if (written === null) {
      for (const control of named) this.values.set(control, []);
      if (this.pressed?.name === name) this.pressed = undefined;
      return;
    }
    const enabled = named.filter((control) => !control.isDisabled || isSubmitButton(control));
    if (enabled.length === 0) this.doubt({ name }, rule);
    const usable = enabled.length > 0 ? enabled : named;
    // Leave hidden inputs alone if a visible control has the same name. Such an input supplies the value for an
    // unchecked checkbox.
    const shown = usable.filter(({ type }) => type !== 'hidden');
    const controls = shown.length > 0 ? shown : usable;
    const isSecret = secrecyOf(name) === 'secret' || controls.some(({ type }) => type === 'password');
    const texts = [written].flat().flatMap((value, index) => {
      const place = Array.isArray(written) ? ruleIn(rule, index) : rule;
      return typeof value === 'string' ? this.filler.texts(value, place) : String(value);
    });
    const entered = texts.map((text) => this.filler.entered(name, text, isSecret));
    for (const control of controls) this.values.set(control, []);
    this.distribute(entered, controls, rule);
  }

  /** Assigns each text to the control that offers it as an option, or else to the next free-text control. */
  private distribute(texts: readonly string[], controls: readonly Control[], rule: string): void {
    const offers = optionsOf(controls, this.document);
    const free = controls.filter((control) => control.type !== 'select' && !isBox(control) && !isSubmitButton(control));
    const first = controls[0]!;
    const isSwitch = controls.length === 1 && (isBox(first) || isSubmitButton(first));
    let typed = 0;
    for (const text of texts) {
      // Prefer controls that have no value yet, so that selects with the same name get one value each.
      const open = offers.filter(({ control }) => this.values.get(control)!.length === 0);
      const offer =
        [...open, ...offers].find(({ value }) => value === text) ??
        [...open, ...offers].find(({ label }) => label === text) ??
        (isSwitch && text === 'true' ? offers[0] : undefined);
      if (offer && isSubmitButton(offer.control)) this.pressed = offer.control;
      else if (offer) this.values.get(offer.control)!.push(offer.value);
      else if (!(isSwitch && text === 'false')) {
        // In a public request, a secret is only a placeholder, so it cannot be checked against the options.
        const isUnknown = this.filler.isPublic && (text.includes('${') || text.includes(REDACTED));
        if (free.length === 0 && !isUnknown) {
          const options = offers.map(({ value, label }) => ({ value, label }));
          this.doubt({ name: first.name, options }, rule);
        }
        this.values.get(free[typed++] ?? free.at(-1) ?? first)!.push(text);
        if (this.pressed?.name === first.name) this.pressed = undefined;
      }
    }
  }

  request(pageUrl: string | undefined): Request {
    const setting = (name: string): string | undefined =>
      this.pressed?.element.attribute(`form${name}`) ?? this.element.attribute(name);
    const method = setting('method')?.toLowerCase();
    const action = this.resolved(setting('action'), pageUrl);
    if (!action || !isWebAddress(action) || method === 'dialog') {
      const cause = action ? 'script' : 'no-address';
      throw new Refusal(finding('form-not-sendable', { cause }, this.place(`${this.rule}.form`)));
    }
    const encoding = encodingOfForm(this.element.attribute('accept-charset'), this.document.encoding);
    const entries = this.controls.flatMap((control) => this.entriesOf(control, encoding));
    const url = action.split('#', 1)[0]!;
    const { origin, ...referer } = pageUrl ? sourceHeaders(pageUrl, url) : {};
    if (method !== 'post')
      return { method: 'GET', url: `${url.split('?', 1)[0]}?${urlEncoded(entries, encoding)}`, headers: referer };
    const { contentType, body } = encodedBody(entries, setting('enctype')?.toLowerCase(), encoding);
    return {
      method: 'POST',
      url,
      headers: { 'content-type': contentType, ...referer, ...(origin && { origin }) },
      body,
    };
  }

  private resolved(action: string | undefined, pageUrl: string | undefined): string | undefined {
    if (!action?.trim()) return pageUrl;
    const base = selectAll(this.document, 'base[href]', this.rule)[0]?.attribute('href');
    const baseUrl = (base !== undefined && resolveUrl(base, pageUrl)) || pageUrl;
    return resolveUrl(withEncodedQuery(action, this.document.encoding), baseUrl);
  }

  private entriesOf(control: Control, encoding: string): Entry[] {
    const { name, type, element } = control;
    if (control === this.pressed && type === 'image')
      return ['x', 'y'].map((axis) => ({ name: name ? `${name}.${axis}` : axis, value: '0' }));
    if (name === '') return [];
    if (type === 'hidden' && name.toLowerCase() === '_charset_')
      return [{ name, value: encoding.replace(/^utf-8$/, 'UTF-8') }];
    const isHidden = this.filler.isPublic && (type === 'password' || secrecyOf(name) === 'secret');
    const values = control === this.pressed ? [valueOf(control)] : this.values.get(control)!;
    const direction = values.length > 0 && element.attribute('dirname');
    return [
      ...values.map((value) => ({ name, value: isHidden ? REDACTED : value, isFile: type === 'file' })),
      ...(direction ? [{ name: direction, value: 'ltr' }] : []),
    ];
  }

  private doubt(data: DataOf<'form-value-not-offered'>, rule: string): void {
    if (!this.allowed.includes('form-value-not-offered'))
      throw new Refusal(finding('form-value-not-offered', data, this.place(rule)));
  }

  private place(rule: string): Place {
    return { rule, range: startTagOf(this.element) };
  }
}

/** Returns the Origin and Referer headers under the default referrer policy, strict-origin-when-cross-origin. */
function sourceHeaders(pageUrl: string, action: string): Headers {
  const [from, to] = [new URL(pageUrl), new URL(action)];
  if (from.protocol === 'https:' && to.protocol === 'http:') return { origin: 'null' };
  const referer = from.origin + (from.origin === to.origin ? from.pathname + from.search : '/');
  return { origin: from.origin, referer };
}
