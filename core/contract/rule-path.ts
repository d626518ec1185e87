// Formats and parses the paths that identify a rule in a contract, such as `fields.price.select[1]`.

/** The keys and indexes that lead to a value in a contract. */
export type RulePath = readonly (string | number)[];

const PLAIN_KEY = /^[^.[\]"]+$/;
const STEP = /\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\]|([^.[\]"]+)/g;

/** Formats a path as `require[0]` or `text.root`. A key with dots or brackets is quoted: `fields["a.b"]`. */
export function formatPath(path: RulePath): string {
  return path
    .map((step, index) => {
      if (typeof step === 'number' || !PLAIN_KEY.test(step)) return `[${JSON.stringify(step)}]`;
      return index === 0 ? step : `.${step}`;
    })
    .join('');
}

export function parsePath(rule: string): RulePath {
  return [...rule.matchAll(STEP)].map(([, index, quoted, key]) =>
    index ? Number(index) : (key ?? (JSON.parse(quoted!) as string)),
  );
}

/** Returns the entries of a key that accepts one value or a list, each with its own rule path. */
export function entriesOf(value: string | readonly string[], rule: string): { value: string; rule: string }[] {
  if (typeof value === 'string') return [{ value, rule }];
  return value.map((entry, index) => ({ value: entry, rule: `${rule}[${index}]` }));
}

export function isWithinRule(rule: string | undefined, outer: string): boolean {
  return rule !== undefined && (rule === outer || rule.startsWith(`${outer}.`) || rule.startsWith(`${outer}[`));
}
