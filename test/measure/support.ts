// Loads the pages and sites that the measurement scripts run on.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckedPage } from '../../assist/pages';
import { starterContract } from '../../assist/propose/starter';
import { analyse, type Input } from '../../core/analyse';
import { type Contract, parseContract } from '../../core/contract/contract';
import { UserError } from '../../core/errors';

const checkContext = { now: '2026-01-01T00:00:00Z' };

export function checked(name: string, input: Input, contract: Contract): CheckedPage {
  return { name, checkContext, analysis: analyse(input, contract, { ...checkContext, mapped: true }) };
}

/**
 * Yields each page under a folder with its starter contract, or with the error that explains why none could be
 * generated.
 */
export function* startedPages(
  folder: string,
): Generator<{ name: string; bytes: Buffer; starter: Contract | UserError }> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.html'));
  for (const name of names.toSorted()) {
    const bytes = readFileSync(join(folder, name));
    try {
      yield { name, bytes, starter: parseContract(starterContract([{ name, input: bytes, checkContext }])) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      yield { name, bytes, starter: error };
    }
  }
}

/**
 * Returns the sites of one kind. The first command-line argument is the root folder, and the optional second argument
 * filters the sites by name.
 */
export function sitesOf(kind: 'steady' | 'redesign') {
  const [root, part = ''] = process.argv.slice(2);
  const folder = join(root!, kind);
  return readdirSync(folder)
    .filter((name) => name.includes(part))
    .map((name) => {
      const read = (file: string) => readFileSync(join(folder, name, file));
      const listIn = (file: string): any[] => Object.values(JSON.parse(read(file).toString())).find(Array.isArray)!;
      return { name, read, listIn };
    });
}
