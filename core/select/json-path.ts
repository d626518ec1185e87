import type { JSONPathQuery } from 'json-p3';
import { lazy, memoize } from '../memo';
import { messageOf, quote } from '../wording';
import { jsonP3 } from '../libraries';

/** The library's default of 50 would stop `$..name` on the state that some frameworks embed. */
const MAX_DEPTH = 1000;

const environment = lazy(() => new (jsonP3().JSONPathEnvironment)({ maxRecursionDepth: MAX_DEPTH }));

export const jsonQueryFor = memoize(512, (path): JSONPathQuery => environment().compile(path));

export function jsonPathProblem(path: string): string | undefined {
  try {
    jsonQueryFor(path);
    return undefined;
  } catch (error) {
    const advice = path.startsWith('$') ? "Write a name with signs in brackets: $['@type']." : 'It starts with $.';
    return `${quote(path)} is not a valid JSONPath: ${messageOf(error)}. ${advice}`;
  }
}
