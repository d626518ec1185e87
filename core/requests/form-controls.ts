// Implements the HTML standard's rules for form controls: which controls belong to a form, and what each sends by
// default.
import { ancestorsOf, descendantsOf, type Document, type Element, rangeOf, rawTextOf } from '../parse/tree';
import { hasAttribute, isDisabled, isDisabledOption } from '../select/states';

const CONTROL_NAMES = new Set(['input', 'select', 'textarea', 'button']);
const FLOAT = /^-?(?:\d+|\d*\.\d+)(?:e[+-]?\d+)?$/i;

export interface Control {
  element: Element;
  name: string;
  /** The `type` of an input or button, or else the element's name (`select` or `textarea`). */
  type: string;
  isDisabled: boolean;
}

/** One of the values offered by a select, or by a group of checkboxes, radio buttons or submit buttons. */
export interface Option {
  value: string;
  label: string;
}

export function isForm(element: Element): boolean {
  return element.name === 'form' && element.isHtml;
}

export function isSubmitButton({ type }: Control): boolean {
  return type === 'submit' || type === 'image';
}

export function isCheckable({ type }: Control): boolean {
  return type === 'checkbox' || type === 'radio';
}

/** Returns a form's controls in document order, without the buttons that send nothing. */
export function controlsOf(form: Element, document: Document): Control[] {
  const id = form.attribute('id');
  const isNamedById = Boolean(id) && document.elements.find((element) => element.attribute('id') === id) === form;
  const sourceEnd = sourceEndOf(form, document);
  const belongs = (element: Element): boolean => {
    const formId = element.attribute('form');
    if (formId !== undefined) return isNamedById && formId === id;
    const enclosingForm = ancestorsOf(element).find(isForm);
    return enclosingForm ? enclosingForm === form : element.start > form.start && element.start < sourceEnd;
  };
  return document.elements
    .filter((element) => element.isHtml && CONTROL_NAMES.has(element.name) && belongs(element))
    .map((element) => ({
      element,
      name: element.attribute('name') ?? '',
      type: typeOf(element),
      isDisabled: isDisabled(element),
    }))
    .filter(({ type }) => type !== 'button' && type !== 'reset');
}

/**
 * Returns the offset where the form ends in the source. The parser closes the form in `<table><form><tr>` immediately,
 * but a browser still associates every control up to `</form>` with that form.
 */
function sourceEndOf(form: Element, { source }: Document): number {
  if (form.endTagStart >= 0) return form.endTagStart;
  const endTag = /<!--[^]*?(?:-->|$)|<script[^]*?(?:<\/script|$)|(<\/form[\s/>])/gi;
  endTag.lastIndex = form.startTagEnd;
  for (let match = endTag.exec(source); match; match = endTag.exec(source)) {
    if (match[1]) return Math.max(match.index, rangeOf(form).end);
  }
  return source.length;
}

function typeOf(element: Element): string {
  const type = element.attribute('type')?.toLowerCase();
  if (element.name === 'input') return type === 'select' || type === 'textarea' ? 'text' : (type ?? 'text');
  if (element.name === 'button') return type === 'button' || type === 'reset' ? type : 'submit';
  return element.name;
}

/** Returns the values that each control sends by default. A button sends nothing unless it is pressed. */
export function initialValues(controls: readonly Control[]): Map<Control, string[]> {
  const checkedRadios = new Map(
    controls
      .filter(({ type, element }) => type === 'radio' && hasAttribute(element, 'checked'))
      .map((radio) => [radio.name, radio]),
  );
  const valuesOf = (control: Control): string[] => {
    const { type, name, element, isDisabled } = control;
    if (isDisabled || isSubmitButton(control)) return [];
    if (type === 'radio') return checkedRadios.get(name) === control ? [valueOf(control)] : [];
    if (type === 'checkbox') return hasAttribute(element, 'checked') ? [valueOf(control)] : [];
    return type === 'select' ? selectedValues(element) : [valueOf(control)];
  };
  return new Map(controls.map((control) => [control, valuesOf(control)]));
}

export function valueOf(control: Control): string {
  const { type, element } = control;
  const written = element.attribute('value');
  if (isCheckable(control)) return written ?? 'on';
  const line = (written ?? '').replace(/[\r\n]/g, '');
  switch (type) {
    case 'textarea':
      return rawTextOf(element);
    case 'submit':
      return written ?? (element.name === 'input' ? 'Submit' : '');
    case 'hidden':
    case 'image':
      return written ?? '';
    case 'file':
      return '';
    case 'email':
    case 'url':
      return line.trim();
    case 'number':
      return FLOAT.test(line) ? line : '';
    case 'color':
      return /^#[\da-f]{6}$/i.test(line) ? line.toLowerCase() : '#000000';
    case 'range':
      return String(sliderValue(element));
    default:
      return line;
  }
}

function sliderValue(element: Element): number {
  const numberIn = (name: string): number | undefined => {
    const text = element.attribute(name) ?? '';
    return FLOAT.test(text) ? Number(text) : undefined;
  };
  const min = numberIn('min') ?? 0;
  const max = Math.max(numberIn('max') ?? 100, min);
  const step = numberIn('step') || 1;
  const middle = min + Math.round((max - min) / 2 / step) * step;
  return Math.min(Math.max(numberIn('value') ?? Number(middle.toPrecision(15)), min), max);
}

/** Returns the options that these controls offer. A free-text control has no options. */
export function optionsOf(controls: readonly Control[], document: Document): (Option & { control: Control })[] {
  const labels = new Map(document.elements.filter(isLabel).map((label) => [label.attribute('for'), label]));
  const labelOf = (element: Element): Element | undefined =>
    ancestorsOf(element).find(isLabel) ?? labels.get(element.attribute('id') ?? '');
  return controls.flatMap((control) => {
    const { type, element } = control;
    if (type === 'select')
      return optionElements(element)
        .filter((option) => !isDisabledOption(option))
        .map((option) => ({ control, ...optionOf(option) }));
    if (!isCheckable(control) && !isSubmitButton(control)) return [];
    const label = isCheckable(control) ? labelOf(element) : element;
    const value = valueOf(control);
    return { control, value, label: (label && labelText(label)) || value };
  });
}

function isLabel({ name }: Element): boolean {
  return name === 'label';
}

function selectedValues(select: Element): string[] {
  const options = optionElements(select);
  const marked = options.filter((option) => hasAttribute(option, 'selected'));
  const isDropDown = !(Number.parseInt(select.attribute('size') ?? '', 10) > 1);
  const single = marked.at(-1) ?? (isDropDown ? options.find((option) => !isDisabledOption(option)) : undefined);
  const selected = hasAttribute(select, 'multiple') ? marked : single ? [single] : [];
  return selected.filter((option) => !isDisabledOption(option)).map((option) => optionOf(option).value);
}

function optionElements(select: Element): Element[] {
  return descendantsOf(select).filter(({ name }) => name === 'option');
}

function optionOf(option: Element): Option {
  const label = labelText(option);
  return { value: option.attribute('value') ?? label, label };
}

function labelText(element: Element): string {
  return rawTextOf(element)
    .replace(/[\t\n\f\r ]+/g, ' ')
    .replace(/^ | $/g, '');
}
