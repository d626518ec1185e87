// Lists the contract keys that the Python module supports. All others are refused, so a new key is never silently
// ignored.
import { isDeepStrictEqual } from 'node:util';
import { defaultContract } from '../../core/contract/contract';
import type { Config } from '../../core/contract/schema';
import { nameSet } from '../../core/parse/element-names';

/** Sections whose keys are checked individually. */
const SECTIONS = nameSet('input text request');
const SUPPORTED_KEYS = nameSet(
  `version url parser require reject empty builtInSigns allow strict fields
  input.encoding input.onDecodeError input.maxBytes input.contentType
  text.root text.skip text.keep text.blocks text.inline text.whitespace text.links text.images`,
);
/** Keys that do not affect the result for a page that the caller has already downloaded. */
const IGNORED_KEYS = nameSet('fixtures drift origins request.headers request.form request.delay');

const REASONS: Partial<Record<string, string>> = {
  'input.format': 'reads only HTML',
  'input.convert': 'runs no converter',
  next: 'reads one page',
  extends: 'cannot tell when a base contract has changed',
  vars: 'has no variables',
  jobs: 'has no variables',
  'request.browser': 'drives no browser',
  request: 'sends no requests',
};

/** Returns a line for each key that the module does not support, with the reason. */
export function unsupportedKeys(config: Config): string[] {
  const defaults = new Map(configEntriesOf(defaultContract().config));
  return configEntriesOf(config).flatMap(([key, value]) => {
    if (value === undefined || isDeepStrictEqual(value, defaults.get(key))) return [];
    const reason = unsupportedReasonOf(key, value);
    return reason ? `${key}: The Python module ${reason}.` : [];
  });
}

function unsupportedReasonOf(key: string, value: unknown): string | undefined {
  const [section = key] = key.split('.');
  if (!SUPPORTED_KEYS.has(key) && !IGNORED_KEYS.has(key))
    return REASONS[key] ?? REASONS[section] ?? 'does not have this key';
  if (key === 'url' && Array.isArray(value)) return REASONS.next;
  const mayInterpolate = section === 'url' || section === 'request';
  return mayInterpolate && JSON.stringify(value).includes('{{') ? 'evaluates no expressions' : undefined;
}

function configEntriesOf(config: Config): [string, unknown][] {
  return Object.entries(config).flatMap(([key, value]): [string, unknown][] =>
    SECTIONS.has(key)
      ? Object.entries(value as object).map(([inner, each]) => [`${key}.${inner}`, each])
      : [[key, value]],
  );
}
