// The values that a user passes to a run. They are taken out of whatever a server sends back before anything reads it, so
// no result, message or file can hold one.
import { escapePattern } from '../core/pattern';
import { REDACTED, secrecyOf } from '../core/url';
import { UserError } from '../core/errors';
import type { DownloadOptions } from './download/options';

/** `$${` is the two signs themselves. */
const VARIABLE = /\$\$\{|\$\{([^}]*)\}/g;
export const VARIABLE_NAME = /^[a-z_]\w*$/i;
/** A shorter one would turn up in a page by chance. */
const MIN_HIDDEN_LENGTH = 6;
/** A header is only taken for a secret by its name, so its value has to look like one too. */
const MIN_CREDENTIAL_LENGTH = 12;
const REFERENCES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

interface Secret {
  value: string;
  placeholder: string;
  /** For bytes that are read as Latin-1. */
  spellings: RegExp;
  /** Those that have sent it, and so may have it back in a link. */
  origins: Set<string>;
}

export function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].flatMap(([, name]) => name ?? []);
}

export class Secrets {
  private readonly values: Map<string, string | undefined>;
  private readonly hidden: Secret[];

  constructor({ env = {}, headers = {} }: DownloadOptions) {
    // A secret that was read from a file often ends in a line break.
    this.values = new Map(Object.entries(env).map(([name, value]) => [name, value?.trim()]));
    const credentials = Object.entries(headers)
      .filter(([name]) => secrecyOf(name) === 'secret')
      .map(([, value], index): [string, string] => [
        `HEADER${index + 1}`,
        String(value)
          .trim()
          .replace(/^\w+ +/, ''),
      ])
      .filter(([, value]) => value.length >= MIN_CREDENTIAL_LENGTH);
    this.hidden = [...this.values, ...credentials]
      .flatMap(([name, value = '']): Secret | [] =>
        value.length < MIN_HIDDEN_LENGTH
          ? []
          : { value, placeholder: `${REDACTED}_${name}_`, spellings: spellingsOf(value), origins: new Set() },
      )
      .toSorted((a, b) => b.value.length - a.value.length);
  }

  /** Throws a `UserError` that names `rule` if a variable has no value. */
  fill(text: string, rule: string, encode = (value: string): string => value): string {
    return text.replace(VARIABLE, (_, name?: string) => {
      if (name === undefined) return '${';
      const value = this.values.get(name);
      if (value) return encode(value);
      throw new UserError(
        this.values.has(name)
          ? `${rule} needs the variable ${name}, which is empty or not set.`
          : `${rule} needs the variable ${name}. Allow it with --env ${name}, or in the library's "env".`,
      );
    });
  }

  /** `origin` is where the bytes came from. */
  hide(bytes: Uint8Array, origin = ''): Uint8Array {
    if (this.hidden.length === 0) return bytes;
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
    const clean = this.hidden.reduce(
      (rest, { spellings, placeholder, origins }) =>
        rest.replace(spellings, () => {
          origins.add(origin);
          return placeholder;
        }),
      text,
    );
    return clean === text ? bytes : Buffer.from(clean, 'latin1');
  }

  hideIn(text: string, origin?: string): string {
    return Buffer.from(this.hide(Buffer.from(text), origin)).toString();
  }

  /** A link as its page had it. A page cannot ask for a secret that its own origin has not sent. */
  restore(address: string): string {
    const { origin } = new URL(address);
    return this.hidden
      .filter(({ origins }) => origins.has(origin))
      .reduce((text, { placeholder, value }) => text.replaceAll(placeholder, encodeURIComponent(value)), address);
  }
}

/** As it stands, and as an address, HTML or JSON would escape it. */
function spellingsOf(value: string): RegExp {
  const hex = (number: number, digits: number): string =>
    number
      .toString(16)
      .padStart(digits, '0')
      .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const characters = Array.from(value, (character) => {
    if (/[a-z\d]/i.test(character)) return character;
    const [bytes, point] = [Buffer.from(character), character.codePointAt(0)!];
    const ways = [
      `\\\\?${escapePattern(bytes.toString('latin1'))}`,
      Array.from(bytes, (byte) => `%(?:25)*${hex(byte, 2)}`).join(''),
      `&#0*${point};|&#[xX]0*${hex(point, 1)};`,
      character
        .split('')
        .map((unit) => `\\\\u${hex(unit.charCodeAt(0), 4)}`)
        .join(''),
      ...(character === ' ' ? ['\\+'] : []),
    ];
    // The longest first, as "&" also starts "&amp;".
    return `(?:${[...(REFERENCES[character] ? [`&${REFERENCES[character]};`] : []), ...ways.toReversed()].join('|')})`;
  });
  return new RegExp(characters.join(''), 'g');
}
