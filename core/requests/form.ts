// Fills in a page's form, and builds the request that a browser would send for it.
import type { SubmitPlan } from '../contract/plan';
import type { Config } from '../contract/schema';
import { Refusal } from '../errors';
import { isDisabled } from '../fields/links';
import { type DataOf, finding, type FindingLocation } from '../findings/findings';
import { ancestorsOf, descendantsOf, type Document, type Element, startTagOf } from '../parse/tree';
import { selectAll } from '../select/select';
import { withEncodedQuery } from '../types/url';
import { REDACTED, resolveUrl, secrecyOf } from '../url';
import { nearest, quote } from '../wording';
import { PlaceholderFiller, childRule } from './fill';
import {
  type Control,
  controlsOf,
  initialValues,
  isCheckable,
  isForm,
  isSubmitButton,
  optionsOf,
  valueOf,
} from './form-controls';
import { encodeBody, encodingOfForm, type Entry, urlEncode } from './form-encoding';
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
export function formSubmissionRequest(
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
  const filler = new PlaceholderFiller(config.vars, context, isNext ? { page: pageNumber } : {});
  const form = new Form(element, document, filler, config.allow, rule);
  if (submit.button !== undefined) form.pressOneOf(buttons, submit.button);
  // A link's script submits the form without any button. Pressing the form's first button would start a new search.
  else if (clicked) form.click(clicked);
  else form.pressEnter();
  for (const [name, written] of Object.entries(submit.with)) form.setValue(name, written);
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
  const ancestors = button ? ancestorsOf(button) : [];
  const owner = forms.find((form) => (id === undefined ? ancestors.includes(form) : form.attribute('id') === id));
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
  private submitter?: Control;

  constructor(
    private readonly element: Element,
    private readonly document: Document,
    private readonly filler: PlaceholderFiller,
    private readonly allowedDoubts: readonly string[],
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
    this.submitter = this.buttons.find((button) => !button.isDisabled) ?? this.buttons[0];
  }

  click(target: Element): void {
    const relatives = new Set([target, ...ancestorsOf(target), ...descendantsOf(target)]);
    this.submitter = this.buttons.find(({ element }) => relatives.has(element));
  }

  pressOneOf(matches: readonly Element[], selector: string): void {
    this.submitter = this.buttons.find(({ element }) => matches.includes(element));
    if (this.submitter) return;
    const data = { button: selector, names: this.buttons.map(({ element }) => selectorOf(element)) };
    throw new Refusal(finding('form-control-not-found', data, this.locationOf(`${this.rule}.button`)));
  }

  setValue(name: string, written: SubmitPlan['with'][string]): void {
    const rule = childRule(`${this.rule}.with`, name);
    const named = this.controls.filter((control) => control.name === name && name !== '');
    if (named.length === 0) {
      const names = [...new Set(this.controls.map((control) => control.name))].filter(Boolean);
      const data = { name, names, meant: nearest(name, names, String) };
      throw new Refusal(finding('form-control-not-found', data, this.locationOf(rule)));
    }
    if (written === null) {
      for (const control of named) this.values.set(control, []);
      if (this.submitter?.name === name) this.submitter = undefined;
      return;
    }
    const enabled = named.filter((control) => !control.isDisabled || isSubmitButton(control));
    if (enabled.length === 0) this.refuseUnlessAllowed({ name }, rule);
    const usable = enabled.length > 0 ? enabled : named;
    // Leave hidden inputs alone if a visible control has the same name. Such an input supplies the value for an
    // unchecked checkbox.
    const visible = usable.filter(({ type }) => type !== 'hidden');
    const controls = visible.length > 0 ? visible : usable;
    const isSecret = secrecyOf(name) === 'secret' || controls.some(({ type }) => type === 'password');
    const texts = [written].flat().flatMap((value, index) => {
      const valueRule = Array.isArray(written) ? childRule(rule, index) : rule;
      return typeof value === 'string' ? this.filler.texts(value, valueRule) : String(value);
    });
    const entered = texts.map((text) => this.filler.recordInput(name, text, isSecret));
    for (const control of controls) this.values.set(control, []);
    this.assignValues(entered, controls, rule);
  }

  /** Assigns each text to the control that offers it as an option, or else to the next free-text control. */
  private assignValues(texts: readonly string[], controls: readonly Control[], rule: string): void {
    const offers = optionsOf(controls, this.document);
    const textControls = controls.filter(
      (control) => control.type !== 'select' && !isCheckable(control) && !isSubmitButton(control),
    );
    const first = controls[0]!;
    const isToggle = controls.length === 1 && (isCheckable(first) || isSubmitButton(first));
    let nextTextControl = 0;
    for (const text of texts) {
      // Prefer controls that have no value yet, so that selects with the same name get one value each.
      const unusedOffers = offers.filter(({ control }) => this.values.get(control)!.length === 0);
      const offer =
        [...unusedOffers, ...offers].find(({ value }) => value === text) ??
        [...unusedOffers, ...offers].find(({ label }) => label === text) ??
        (isToggle && text === 'true' ? offers[0] : undefined);
      if (offer && isSubmitButton(offer.control)) this.submitter = offer.control;
      else if (offer) this.values.get(offer.control)!.push(offer.value);
      else if (!(isToggle && text === 'false')) {
        // In a public request, a secret is only a placeholder, so it cannot be checked against the options.
        const isSecretPlaceholder = this.filler.isPublic && (text.includes('${') || text.includes(REDACTED));
        if (textControls.length === 0 && !isSecretPlaceholder) {
          const options = offers.map(({ value, label }) => ({ value, label }));
          this.refuseUnlessAllowed({ name: first.name, options }, rule);
        }
        this.values.get(textControls[nextTextControl++] ?? textControls.at(-1) ?? first)!.push(text);
        if (this.submitter?.name === first.name) this.submitter = undefined;
      }
    }
  }

  request(pageUrl: string | undefined): Request {
    const setting = (name: string): string | undefined =>
      this.submitter?.element.attribute(`form${name}`) ?? this.element.attribute(name);
    const method = setting('method')?.toLowerCase();
    const action = this.resolveAction(setting('action'), pageUrl);
    if (!action || !isWebAddress(action) || method === 'dialog') {
      const cause = action ? 'script' : 'no-address';
      throw new Refusal(finding('form-not-sendable', { cause }, this.locationOf(`${this.rule}.form`)));
    }
    const encoding = encodingOfForm(this.element.attribute('accept-charset'), this.document.encoding);
    const entries = this.controls.flatMap((control) => this.entriesOf(control, encoding));
    const url = action.split('#', 1)[0]!;
    const { origin, ...referer } = pageUrl ? originAndRefererHeaders(pageUrl, url) : {};
    if (method !== 'post')
      return { method: 'GET', url: `${url.split('?', 1)[0]}?${urlEncode(entries, encoding)}`, headers: referer };
    const { contentType, body } = encodeBody(entries, setting('enctype')?.toLowerCase(), encoding);
    return {
      method: 'POST',
      url,
      headers: { 'content-type': contentType, ...referer, ...(origin && { origin }) },
      body,
    };
  }

  private resolveAction(action: string | undefined, pageUrl: string | undefined): string | undefined {
    if (!action?.trim()) return pageUrl;
    const base = selectAll(this.document, 'base[href]', this.rule)[0]?.attribute('href');
    const baseUrl = (base !== undefined && resolveUrl(base, pageUrl)) || pageUrl;
    return resolveUrl(withEncodedQuery(action, this.document.encoding), baseUrl);
  }

  private entriesOf(control: Control, encoding: string): Entry[] {
    const { name, type, element } = control;
    if (control === this.submitter && type === 'image')
      return ['x', 'y'].map((axis) => ({ name: name ? `${name}.${axis}` : axis, value: '0' }));
    if (name === '') return [];
    if (type === 'hidden' && name.toLowerCase() === '_charset_')
      return [{ name, value: encoding.replace(/^utf-8$/, 'UTF-8') }];
    const isRedacted = this.filler.isPublic && (type === 'password' || secrecyOf(name) === 'secret');
    const values = control === this.submitter ? [valueOf(control)] : this.values.get(control)!;
    const direction = values.length > 0 && element.attribute('dirname');
    return [
      ...values.map((value) => ({ name, value: isRedacted ? REDACTED : value, isFile: type === 'file' })),
      ...(direction ? [{ name: direction, value: 'ltr' }] : []),
    ];
  }

  private refuseUnlessAllowed(data: DataOf<'form-value-not-offered'>, rule: string): void {
    if (!this.allowedDoubts.includes('form-value-not-offered'))
      throw new Refusal(finding('form-value-not-offered', data, this.locationOf(rule)));
  }

  private locationOf(rule: string): FindingLocation {
    return { rule, range: startTagOf(this.element) };
  }
}

/** Returns the Origin and Referer headers under the default referrer policy, strict-origin-when-cross-origin. */
function originAndRefererHeaders(pageUrl: string, action: string): Headers {
  const [from, to] = [new URL(pageUrl), new URL(action)];
  if (from.protocol === 'https:' && to.protocol === 'http:') return { origin: 'null' };
  const referer = from.origin + (from.origin === to.origin ? from.pathname + from.search : '/');
  return { origin: from.origin, referer };
}
