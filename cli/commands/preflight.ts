// The `preflight` command: prints versions, and runs a self-test.
import { isDeepStrictEqual } from 'node:util';
import type { Command } from 'commander';
import { messageOf } from '../../core/wording';
import { escapeForTerminal } from '../../library/inert';
import { check, extract, parseContract } from '../../library/library';
import { engines, version } from '../../package.json';
import { withExitCode } from '../exit';
import { jsonOption } from '../flags';
import { colors, print, printJson } from '../terminal';

export function define(command: Command): void {
  command
    .summary('run a self-test and print versions')
    .description('Runs a small self-test and prints versions. Exits with 1 if this machine gives a wrong answer.')
    .addOption(jsonOption())
    .action(withExitCode(preflight));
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
      print(
        problem === undefined
          ? `${colors.green('✓')} ${name}`
          : `${colors.red('✗')} ${name}: ${escapeForTerminal(problem)}`,
      );
    }
    if (!ok) print(`html-contract needs Node ${engines.node} with full ICU data.`);
  }
  return ok ? 0 : 1;
}

interface Probe {
  name: string;
  run(): unknown;
  expected: unknown;
}

interface ProbeResult {
  name: string;
  /** Undefined if the probe passed. */
  problem?: string;
}

const PROBE_PAGE = '<main><h1>Caf&eacute;</h1><nav>Menu</nav><table><tr><td>a<td>b</table><script>x</script></main>';
const TEXT = 'text: { root: main, skip: nav }';
const TYPED_FIELDS = `fields:
  price: { select: b, type: number, locale: de }
  time: { select: i, type: datetime, locale: fr, format: 'd MMMM yyyy HH:mm', timeZone: Europe/Paris }`;

const contract = (rules: string): ReturnType<typeof parseContract> => parseContract(`version: 1\n${rules}`);
const decoded = (charset: string, hex: string): unknown =>
  extract(Buffer.from(hex, 'hex'), undefined, { contentType: `text/html; charset=${charset}` }).text;

/** Small checks with known answers, for the parts that a minimal or unusual Node could lack. */
const PROBES: Probe[] = [
  {
    name: 'decoding',
    run: () => [decoded('windows-1252', '8035'), decoded('shift_jis', '93fa967b')],
    expected: ['€5', '日本'],
  },
  {
    name: 'both parsers',
    run: () => (['fast', 'spec'] as const).map((parser) => extract(PROBE_PAGE, contract(TEXT), { parser }).text),
    expected: ['Café\na\tb', 'Café\na\tb'],
  },
  {
    name: 'verdicts',
    run: () =>
      ["require: [pattern: '\\p{L}']", 'require: [heading: Prices]', 'reject: [text: menu]'].map(
        (rules) => check(PROBE_PAGE, contract(rules)).status,
      ),
    expected: ['ok', 'contract-failed', 'error-page'],
  },
  {
    name: 'locales and time zones',
    run: () => check('<b>1.234,5</b> <i>4 mars 2026 10:00</i>', contract(TYPED_FIELDS)).fields,
    expected: { price: 1234.5, time: '2026-03-04T09:00:00Z' },
  },
];

function selfTest(): ProbeResult[] {
  return PROBES.map((probe) => {
    const { name, expected } = probe;
    try {
      const actual = probe.run();
      if (isDeepStrictEqual(actual, expected)) return { name };
      return { name, problem: `Expected ${JSON.stringify(expected)}, but got ${JSON.stringify(actual)}.` };
    } catch (error) {
      return { name, problem: messageOf(error) };
    }
  });
}
