import type { Command } from 'commander';
import { inert } from '../../library/inert';
import { extract } from '../../library/library';
import { engines, version } from '../../package.json';
import { exiting } from '../exit';
import { jsonOption } from '../flags';
import { selfTest } from '../self-test';
import { colors, print, printJson } from '../terminal';

export function define(command: Command): void {
  command
    .summary('run a self-test and print versions')
    .description('Runs a small self-test and prints versions. Exits with 1 if this machine gives a wrong answer.')
    .addOption(jsonOption())
    .action(exiting(preflight));
}

function preflight({ json }: { json?: boolean }): number {
  const parserVersion = (parser: 'fast' | 'spec'): string | undefined =>
    extract('<p>', undefined, { parser }).meta.parser?.version;
  const versions = {
    'html-contract': version,
    node: process.versions.node,
    icu: process.versions.icu ?? 'none',
    'fast parser': parserVersion('fast'),
    'spec parser': parserVersion('spec'),
  };
  const checks = selfTest();
  const ok = checks.every(({ problem }) => problem === undefined);
  if (json) printJson({ ok, versions, checks });
  else {
    for (const [name, value] of Object.entries(versions)) print(`${name.padEnd(14)}${value}`);
    for (const { name, problem } of checks) {
      print(problem === undefined ? `${colors.green('✓')} ${name}` : `${colors.red('✗')} ${name}: ${inert(problem)}`);
    }
    if (!ok) print(`html-contract needs Node ${engines.node} with full ICU data.`);
  }
  return ok ? 0 : 1;
}
