import { xml as escapedForXml } from '../../job/formats/xml';
import { inert } from '../../library/inert';
import { portablePath } from '../../project/files';
import { countOf, type TestCase, type TestSuite } from './tests';

export function formatJunit(suites: TestSuite[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="html-contract" ${counts(suites)}>`,
    ...suites.flatMap((suite) => [
      `  <testsuite name="${nameOf(suite.contract)}" ${counts([suite])}>`,
      ...suite.cases.map((testCase) => formatCase(testCase, suite)),
      '  </testsuite>',
    ]),
    '</testsuites>',
  ].join('\n');
}

function formatCase({ path, state, message = '', difference }: TestCase, { contract }: TestSuite): string {
  const start = `    <testcase classname="${nameOf(contract)}" name="${nameOf(path)}" file="${nameOf(path)}"`;
  if (state === 'passed' || state === 'updated') return `${start}/>`;
  const tag = state === 'failed' ? 'failure' : 'error';
  const problem = `<${tag} message="${attribute(message)}">${xml(difference ?? message)}</${tag}>`;
  return `${start}>\n      ${problem}\n    </testcase>`;
}

function counts(suites: TestSuite[]): string {
  const tests = suites.reduce((sum, { cases }) => sum + cases.length, 0);
  return `tests="${tests}" failures="${countOf(suites, 'failed')}" errors="${countOf(suites, 'broken')}"`;
}

function nameOf(path: string): string {
  return attribute(portablePath('.', path));
}

function attribute(text: string): string {
  return xml(text).replaceAll('\n', '&#10;');
}

function xml(text: string): string {
  return escapedForXml(inert(text));
}
