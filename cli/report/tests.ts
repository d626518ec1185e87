// The results of `test`, and their report for people.
import { plural } from '../../core/wording';
import { inert } from '../../library/inert';
import { coloredDiff, colors, indent, shown } from '../terminal';

export interface TestCase {
  /** The fixture, or else the contract that could not be tested. */
  path: string;
  /** `broken` could not be compared at all. */
  state: 'passed' | 'updated' | 'failed' | 'broken';
  /** What the page gives now. */
  status?: string;
  message?: string;
  difference?: string;
}

export interface TestSuite {
  contract: string;
  cases: TestCase[];
}

export function countOf(suites: TestSuite[], ...states: TestCase['state'][]): number {
  return suites.flatMap(({ cases }) => cases).filter(({ state }) => states.includes(state)).length;
}

export function formatSuite({ contract, cases }: TestSuite): string {
  const lines = cases.flatMap(({ path, state, status, message, difference }) => {
    const mark = state === 'passed' ? colors.green('✓') : state === 'updated' ? colors.yellow('↻') : colors.red('✗');
    if (path === contract) return `${mark} ${inert(message!)}`;
    const detail = difference ? coloredDiff(difference) : message && inert(message);
    return [`${mark} ${shown(path)}${status ? `  ${colors.dim(status)}` : ''}`, ...(detail ? [indent(detail, 2)] : [])];
  });
  return `${colors.bold(shown(contract))}\n${indent(lines.join('\n'), 2)}`;
}

export function formatTally(suites: TestSuite[]): string {
  const updated = countOf(suites, 'updated');
  const written = updated > 0 ? `, ${plural(updated, 'expectation')} written` : '';
  const advice = countOf(suites, 'failed') > 0 ? '\nIf the changes are right, run "html-contract test --update".' : '';
  return `\n${countOf(suites, 'passed')} passed, ${countOf(suites, 'failed', 'broken')} failed${written}${advice}`;
}
