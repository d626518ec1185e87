// Formats the results of `test`, as text or as JUnit XML.
import { plural } from '../../core/wording';
import { escapeXml as escapedForXml } from '../../job/formats/xml';
import { escapeForTerminal } from '../../library/inert';
import { portablePath } from '../../project/files';
import { coloredDiff, colors, indent, displayPath } from '../terminal';

export interface TestCase {
  /** The path of the fixture, or of the contract if that could not be tested. */
  path: string;
  /** `broken` means that the result could not be compared with an expectation at all. */
  state: 'passed' | 'updated' | 'failed' | 'broken';
  /** The status of the page's current result. */
  status?: string;
  message?: string;
  difference?: string;
}

export interface TestSuite {
  contract: string;
  cases: TestCase[];
}

export function countCases(suites: TestSuite[], ...states: TestCase['state'][]): number {
  return suites.flatMap(({ cases }) => cases).filter(({ state }) => states.includes(state)).length;
}

export function formatSuite({ contract, cases }: TestSuite): string {
  const lines = cases.flatMap(({ path, state, status, message, difference }) => {
    const mark = state === 'passed' ? colors.green('✓') : state === 'updated' ? colors.yellow('↻') : colors.red('✗');
    if (path === contract) return `${mark} ${escapeForTerminal(message!)}`;
    const detail = difference ? coloredDiff(difference) : message && escapeForTerminal(message);
    return [
      `${mark} ${displayPath(path)}${status ? `  ${colors.dim(status)}` : ''}`,
      ...(detail ? [indent(detail, 2)] : []),
    ];
  });
  return `${colors.bold(displayPath(contract))}\n${indent(lines.join('\n'), 2)}`;
}

export function formatTotals(suites: TestSuite[]): string {
  const updated = countCases(suites, 'updated');
  const written = updated > 0 ? `, ${plural(updated, 'expectation')} written` : '';
  const advice =
    countCases(suites, 'failed') > 0 ? '\nIf the changes are right, run "html-contract test --update".' : '';
  return `\n${countCases(suites, 'passed')} passed, ${countCases(suites, 'failed', 'broken')} failed${written}${advice}`;
}

export function formatJunit(suites: TestSuite[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="html-contract" ${countAttributes(suites)}>`,
    ...suites.flatMap((suite) => [
      `  <testsuite name="${pathAttribute(suite.contract)}" ${countAttributes([suite])}>`,
      ...suite.cases.map((testCase) => formatCase(testCase, suite)),
      '  </testsuite>',
    ]),
    '</testsuites>',
  ].join('\n');
}

function formatCase({ path, state, message = '', difference }: TestCase, { contract }: TestSuite): string {
  const start = `    <testcase classname="${pathAttribute(contract)}" name="${pathAttribute(path)}" file="${pathAttribute(path)}"`;
  if (state === 'passed' || state === 'updated') return `${start}/>`;
  const tag = state === 'failed' ? 'failure' : 'error';
  const problem = `<${tag} message="${escapeAttribute(message)}">${escapeText(difference ?? message)}</${tag}>`;
  return `${start}>\n      ${problem}\n    </testcase>`;
}

function countAttributes(suites: TestSuite[]): string {
  const tests = suites.reduce((sum, { cases }) => sum + cases.length, 0);
  return `tests="${tests}" failures="${countCases(suites, 'failed')}" errors="${countCases(suites, 'broken')}"`;
}

function pathAttribute(path: string): string {
  return escapeAttribute(portablePath('.', path));
}

function escapeAttribute(text: string): string {
  return escapeText(text).replaceAll('\n', '&#10;');
}

function escapeText(text: string): string {
  return escapedForXml(escapeForTerminal(text));
}
