import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { PROJECT } from './command';

/** The content of each file in fixtures/, keyed by its path relative to that folder. */
export const SAMPLES = Object.fromEntries(
  globSync('**', { cwd: join(PROJECT, 'fixtures') }).map((name) => [
    name,
    readFileSync(join(PROJECT, 'fixtures', name), 'utf8'),
  ]),
);
