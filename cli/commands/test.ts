import { plural } from '../../core/wording';
import { type ContractFile, contractsAt, loadContractFile } from '../../project/contracts';
import { outcomeDifference } from '../../project/expectation';
import { acceptFixture, type FixtureRun, runFixture, testedFixturesOf } from '../../project/run-fixture';
import { coloredDiff, colors, indent, inert, note, print, shown } from '../terminal';

export interface TestFlags {
  update?: boolean;
}

type Tally = Record<'passed' | 'failed' | 'updated', number>;

export function testCommand(paths: string[], { update }: TestFlags): number {
  const files = contractsAt(paths.length > 0 ? paths : ['.']).map((path) => loadContractFile(path));
  if (files.length === 0) {
    note('No contract (*.extract.yaml) was found, so nothing was tested.');
    return 1;
  }
  const tally: Tally = { passed: 0, failed: 0, updated: 0 };
  for (const file of files) testContract(file, update === true, tally);
  const updated = tally.updated > 0 ? `, ${plural(tally.updated, 'expectation')} written` : '';
  print(`\n${tally.passed} passed, ${tally.failed} failed${updated}`);
  return tally.failed > 0 ? 1 : 0;
}

function testContract(file: ContractFile, update: boolean, tally: Tally): void {
  print(colors.bold(shown(file.path)));
  const fixtures = testedFixturesOf(file);
  if (fixtures.length === 0) {
    print(`  ${colors.red('✗')} It has no fixtures. Add one with "html-contract add".`);
    tally.failed++;
  }
  for (const fixture of fixtures) {
    const run = runFixture(file, fixture);
    const isUpdated = update && (run.state === 'failed' || run.state === 'unrecorded');
    if (isUpdated) acceptFixture(file, fixture);
    const result = isUpdated ? 'updated' : run.state === 'passed' ? 'passed' : 'failed';
    const mark = { passed: colors.green('✓'), failed: colors.red('✗'), updated: colors.yellow('↻') }[result];
    tally[result]++;
    print(`  ${mark} ${shown(fixture)}${'actual' in run ? `  ${colors.dim(run.actual.status)}` : ''}`);
    const detail = isUpdated && run.state === 'unrecorded' ? '' : detailOf(run);
    if (detail) print(indent(detail, 4));
  }
}

function detailOf(run: FixtureRun): string {
  if ('message' in run) return inert(run.message);
  return run.state === 'failed' ? coloredDiff(outcomeDifference(run.expected, run.actual)) : '';
}
