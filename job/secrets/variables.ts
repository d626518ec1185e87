// Fills `${NAME}` in a contract with the environment variables that the user has allowed.
import { unescape } from 'node:querystring';
import { UserError } from '../../core/errors';
import { type Secret, secretsInValue } from './find';

/** Matches `${NAME}`, or `$${`, which is the escape for a literal `${`. */
export const VARIABLE = /\$\$\{|\$\{([^}]*)\}/g;
export const VARIABLE_NAME = /^[a-z_]\w*$/i;

export function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].flatMap(([, name]) => name ?? []);
}

/** The allowed variables, and which of them one contract has used. */
export class Variables {
  /** The secrets in the variables that have been used so far. */
  readonly secrets: Secret[] = [];
  private readonly used = new Set<string>();
  private readonly values: Map<string, string>;

  constructor(env: Record<string, string | undefined> = {}) {
    // A secret that was read from a file often ends in a line break.
    this.values = new Map(Object.entries(env).map(([name, value]) => [name, value?.trim() ?? '']));
  }

  /** Replaces the variables in a text. Throws a `UserError` that names `rule` if a variable has no value. */
  fill(text: string, rule: string, encode = (value: string): string => value): string {
    return text.replace(VARIABLE, (_, name?: string) => {
      if (name === undefined) return '${';
      const value = this.values.get(name);
      if (value === undefined)
        throw new UserError(
          `${rule} needs the variable ${name}. Allow it with --env ${name}, or in the library's "env".`,
        );
      if (value === '') throw new UserError(`${rule} needs the variable ${name}, which is empty or not set.`);
      if (!this.used.has(name)) this.secrets.push(...secretsInValue(name, value));
      this.used.add(name);
      return encode(value);
    });
  }

  /** Adds to `secrets` any variable's secret that the text contains literally. */
  addSecretsFoundIn(text: string): void {
    this.secrets.push(
      ...this.allSecrets().filter(({ value }) => text.includes(value) || unescape(text).includes(value)),
    );
  }

  allSecrets(): Secret[] {
    return [...this.values].flatMap(([name, value]) => secretsInValue(name, value));
  }
}
