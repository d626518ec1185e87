export type Scalar = string | number | boolean;

export interface NumberType {
  name: 'integer' | 'number';
  locale: string;
  /** What may stand beside the number. */
  units: readonly string[];
}

export interface DateType {
  name: 'date' | 'datetime';
  locale: string;
  format?: string;
  timeZone?: string;
}

export type ValueType = NumberType | DateType | { name: 'text' | 'version' | 'url' | 'boolean' };

/** Where a text comes from, which decides how it is meant. */
export interface Origin {
  /**
   * `text` is written for people. `structured` is written for machines, by a standard: JSON-LD, or the `content` of
   * microdata and `<meta>`. `data` is any other attribute or JSON, which may be either.
   */
  kind: 'text' | 'data' | 'structured';
  /** The attribute that held it. */
  attribute?: string;
  /** A pattern took it out of a longer text. */
  isCut?: boolean;
  /** The contract wrote it, as a result of `map` or a bound. */
  isConstant?: boolean;
  /** What a relative URL is relative to. */
  baseUrl?: string;
}

/** A typed value, perhaps with a reason to doubt it, or else advice for the text that is not one. The advice may be empty. */
export type Reading = { value: Scalar; warning?: { code: string; message: string } } | { advice: string };

/** Whether it is written for people: the page's text, or an attribute that is shown or read aloud. */
export function isForPeople({ kind, attribute = '' }: Origin): boolean {
  return kind === 'text' || /^(?:title|alt|label|placeholder|aria-.*|data-(?:.*-)?(?:title|caption))$/i.test(attribute);
}
