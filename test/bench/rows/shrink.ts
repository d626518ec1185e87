import { PROJECT } from '../../support/command';
import { node, type Page } from '../inputs';
import { report } from '../report';

export function shrink(_: Page[], folder: string) {
  const { stdout, status } = node(PROJECT, '--import', 'tsx', 'test/measure/shrink.ts', folder);
  const [page, ...results] = stdout.trimEnd().split('\n');
  for (const result of results) report(...(result.split(': ') as [string, string]));
  report('all of these', page!, status === 0);
}
