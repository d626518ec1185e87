// The `test` command: runs every fixture against its expectation.
import { type Command, Option } from 'commander';
import { UserError } from '../../core/errors';
import { messageFor } from '../../core/findings/findings';
import { type ContractFile, contractsAt, locationOfContract } from '../../project/contracts';
import { outcomeDifference } from '../../project/expectation';
import { recordedPagesOf } from '../../project/replay';
import { loadWithRoles } from '../../project/roles';
import { acceptFixture, clearFixtureLeftovers, testFixture, fixturesToTest } from '../../project/test-fixture';
import { withExitCode, USAGE_ERROR } from '../exit';
import { countCases, formatJunit, formatSuite, formatTotals, type TestCase, type TestSuite } from '../report/tests';
import { printAndWait, print } from '../terminal';

const REPORTERS = ['text', 'junit'] as const;

interface TestFlags {
  update?: boolean;
  reporter: (typeof REPORTERS)[number];
}

export function define(command: Command): void {
  command
    .summary('run every fixture against its expectation')
    .description('Runs every fixture against its expectation. Finding none is a failure.')
    .argument('[path...]', 'contracts, or folders to look in; by default the current one')
    .option('--update', 'record what the fixtures give now')
    .addOption(new Option('--reporter <name>', 'the form of the report').choices(REPORTERS).default('text'))
    .action(withExitCode(test));
}

async function test(paths: string[], { update = false, reporter }: TestFlags): Promise<number> {
  const searched = paths.length > 0 ? paths : ['.'];
  const suites: TestSuite[] = [];
  let isAnyInvalid = false;
  const report = async (contract: string, cases: TestCase[] | string): Promise<void> => {
    const suite: TestSuite = {
      contract,
      cases: typeof cases === 'string' ? [{ path: contract, state: 'broken', message: cases }] : cases,
    };
    suites.push(suite);
    if (reporter === 'text') await printAndWait(formatSuite(suite));
  };
  const { files: contracts, unreadable } = contractsAt(searched);
  for (const { path, reason } of unreadable) await report(path, messageFor('unreadable-folder', { reason }));
  if (contracts.length === 0) await report(searched[0]!, 'No contract (*.extract.yaml) was found.');
  for (const { path, file, error, role } of loadWithRoles(contracts)) {
    const isBase = role === 'base' || role === 'template';
    if (!file) {
      if (isBase && fixturesToTest({ ...locationOfContract(path), contract: { config: {} } }).length === 0) continue;
      isAnyInvalid = true;
      await report(path, error!.message);
      continue;
    }
    const fixtures = fixturesToTest(file);
    clearFixtureLeftovers(file, fixtures);
    // A base, `before` or followed contract without fixtures is tested through the contract that uses it.
    if (fixtures.length === 0 && (isBase || role === 'before' || recordedPagesOf(file, contracts)[0])) {
      if (contracts.length === 1)
        await report(path, 'It has no fixtures of its own. Test the contract that follows it.');
      continue;
    }
    const cases = fixtures.map((fixture) => testCaseOf(file, fixture, update));
    await report(path, cases.length > 0 ? cases : 'It has no fixtures. Add one with "html-contract add".');
  }
  print(reporter === 'junit' ? formatJunit(suites) : formatTotals(suites));
  if (isAnyInvalid) return USAGE_ERROR;
  return countCases(suites, 'failed', 'broken') > 0 ? 1 : 0;
}

function testCaseOf(file: ContractFile, path: string, update: boolean): TestCase {
  const testResult = testFixture(file, path);
  if (testResult.state === 'broken') return { path, ...testResult };
  const { status } = testResult.actual;
  if (testResult.state === 'passed') return { path, state: 'passed', status };
  const difference = 'expected' in testResult ? outcomeDifference(testResult.expected, testResult.actual) : undefined;
  if (!update) {
    return 'message' in testResult
      ? { path, state: 'broken', status, message: testResult.message }
      : { path, state: 'failed', status, message: 'The result differs from the expectation.', difference };
  }
  try {
    acceptFixture(file, path);
    return { path, state: 'updated', status, difference };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { path, state: 'broken', status, message: error.message };
  }
}
