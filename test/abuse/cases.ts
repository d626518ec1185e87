// Pages and contracts that could exhaust time or memory, each with its expected outcome.

export const HEAP = '--max-old-space-size=2048';

export interface Abuse {
  name: string;
  /** The contract's source after its `version` line. */
  rules?: string;
  page: () => string;
  status: string;
  errors?: string[];
  /** The expected number of lines of text, and the start of the first line. Set only for a page that passes. */
  text?: [count: number, start: string];
}

const numbered = (count: number, piece: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => piece(index)).join('');
const attributes = () => numbered(100_000, (index) => ` a${index}=1`);
const paragraphs = () => `<p>${'word '.repeat(79)}</p>\n`.repeat(100_000);
const line = () => 'word '.repeat(2_000_000);
const passes = (count: number, start: string) => ({ status: 'ok', text: [count, start] as Abuse['text'] });
const fails = (status: string, ...errors: string[]) => ({ status, errors });
const LARGER = 'input: { maxBytes: 50000000 }';
const TABLE = 'fields: { rows: { table: table, fields: { a: { column: A } } } }';

export const ABUSES: Abuse[] = [
  { name: '40 MB of input', page: paragraphs, ...fails('invalid-input', 'too-large') },
  { name: '40 MB of input, allowed', rules: LARGER, page: paragraphs, ...passes(100_000, 'word word') },
  {
    name: '40 MB of tags, allowed',
    rules: LARGER,
    page: () => '<p>a</p>'.repeat(5e6),
    ...fails('parse-failed', 'too-many-nodes'),
  },
  { name: '15,000,000 lines', page: () => `<pre>${'a\n'.repeat(15e6)}`, ...passes(15e6, 'a') },
  {
    name: '200,000 nested elements',
    page: () => '<div>'.repeat(200_000),
    ...fails('parse-failed', 'nesting-too-deep'),
  },
  {
    name: '9,000 nested headings',
    rules: 'require: [{ heading: Prices }]',
    page: () => '<h1><div>word '.repeat(9000),
    ...fails('contract-failed', 'missing-heading'),
  },
  {
    name: '5,000 reopened formatting elements',
    page: () => numbered(5000, (index) => `<p><b id=${index}>`),
    ...fails('parse-failed', 'too-many-nodes'),
  },
  {
    name: '100,000 attributes',
    rules: "require: [{ select: '[a99999]' }]",
    page: () => `<p${attributes()}>x`,
    ...passes(1, 'x'),
  },
  {
    name: '100,000 attributes, spec parser',
    rules: 'parser: spec',
    page: () => `<p${attributes()}>x`,
    ...passes(1, 'x'),
  },
  {
    name: '100,000 attributes, misnested',
    page: () => `<b${attributes()}><i><u><s>${'<div>'.repeat(2000)}${'</b>'.repeat(500)}`,
    ...fails('parse-failed', 'too-complex'),
  },
  { name: 'a 10 MB line', page: () => `<p>${line()}`, ...passes(1, 'word word') },
  { name: 'a 10 MB line in a table', page: () => `<table>${line()}`, ...passes(1, 'word word') },
  {
    name: 'a 10 MB line that fails',
    rules: 'require: [{ text: word for word }, { maxLineLength: 100 }]',
    page: () => `<p>${line()}`,
    ...fails('contract-failed', 'missing-text', 'line-too-long'),
  },
  { name: 'a line of 400,000 accents', page: () => `<p>1${'\u0301\u0323'.repeat(200_000)}`, ...passes(1, '1\u0323') },
  {
    name: 'a line of 200,000 links',
    rules: 'text: { links: true }',
    page: () => '<a href=x>y</a>'.repeat(200_000),
    ...passes(1, 'y <x>y'),
  },
  {
    name: 'huge table spans',
    rules: TABLE,
    page: () => `<table><tr><th>A${'<tr><td colspan=99999999 rowspan=99999999>x'.repeat(5000)}`,
    ...fails('contract-failed', 'table-too-large'),
  },
  {
    name: 'a runaway pattern',
    rules: "require: [{ pattern: '(a+)+$' }]",
    page: () => `<p>${'a'.repeat(50)}!`,
    ...fails('contract-failed', 'pattern-timeout'),
  },
  {
    name: 'a runaway selector',
    rules: `require: [{ select: '${Array.from({ length: 3000 }, (_, index) => `p + [id*=a${index}] + p`).join()}' }]`,
    page: () => '<p id=b>x'.repeat(100_000),
    ...fails('contract-failed', 'selector-timeout'),
  },
];

/** YAML whose aliases expand to a billion strings. */
export const ALIAS_BOMB = `version: 1\na0: &a0 x\n${numbered(9, (level) => `a${level + 1}: &a${level + 1} [${`*a${level}, `.repeat(10)}]\n`)}`;
