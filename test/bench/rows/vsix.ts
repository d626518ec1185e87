// Measures the size of the packaged extension.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../../support/command';
import { node, scratch } from '../inputs';
import { megabytes, report } from '../report';

export function vsix() {
  const path = join(scratch(), 'html-contract.vsix');
  node(PROJECT, '--import', 'tsx', 'scripts/package.ts', path);
  const { size } = statSync(path);
  report('size', megabytes(size), size < 2e6);
}
