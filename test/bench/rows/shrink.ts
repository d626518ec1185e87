import { PROJECT } from '../../support/command';
import { node, type Page } from '../inputs';
import { report } from '../report';

export function shrink(_: Page[], folder: string) {
  const { stdout, status } = node(PROJECT, '--import', 'tsx', 'test/measure/shrink.ts', folder);
  for (const [index, line] of stdout.trimEnd().split('\n').entries()) {
    const [what, figure] = line.split(': ') as [string, string];
    report(what, figure, index === 0 ? undefined : status === 0);
  }
}
