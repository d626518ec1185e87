import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { appendValue, applyEdits, composeEdits, removeValue, setValue } from '../../core/contract/edit';
import { parsePath } from '../../core/contract/rule-path';

const OPERATIONS = { set: setValue, append: appendValue, remove: removeValue };
const edited = (source, operation, path, value?) => applyEdits(source, OPERATIONS[operation](source, path, value));

test.each<[string, string, string, any, string]>([
  ['version: 1', 'set', 'text.root', '#main', "version: 1\ntext:\n  root: '#main'"],
  ['# new\n', 'set', 'version', 1, '# new\nversion: 1\n'],
  [
    'version: 1\nrequire:\n    - text: a\n',
    'set',
    'text.root',
    'b',
    'version: 1\ntext:\n    root: b\nrequire:\n    - text: a\n',
  ],
  ['text:\n  root: a   # why\n', 'set', 'text.root', 'b', 'text:\n  root: b   # why\n'],
  ['text: # why\n', 'set', 'text.root', 'b', 'text: # why\n  root: b\n'],
  ['text: { root: a }\n', 'set', 'text.links', true, 'text: { root: a, links: true }\n'],
  ['fields:\n  t: h1 # c\n', 'set', 'fields.t.pick', 'first', 'fields:\n  t: { select: h1, pick: first } # c\n'],
  ['fields: {}\n', 'set', 'fields.t', { select: 'a', attr: 'href' }, 'fields:\n  t: { select: a, attr: href }\n'],
  ['a: &x { b: 1 }\nc: *x\n', 'set', 'c.b', 2, 'a: &x { b: 1 }\nc:\n  b: 2\n'],
  ['a: &x [b]\nc: *x\n', 'append', 'c', 'd', 'a: &x [b]\nc: [b, d]\n'],
  ['skip: nav # c\n', 'append', 'skip', '[hidden]', "skip: [nav, '[hidden]'] # c\n"],
  ['skip: [\n  a, # c\n  b # d\n]\n', 'append', 'skip', 'e', 'skip: [\n  a, # c\n  b, # d\n  e\n]\n'],
  ['require:\r\n- text: a # c\r\n', 'append', 'require', { text: '1' }, "require:\r\n- text: a # c\r\n- text: '1'\r\n"],
  ['require:\n  - { text: a }\n', 'append', 'require', { text: 'b' }, 'require:\n  - { text: a }\n  - { text: b }\n'],
  ['reject: []\n', 'append', 'reject', { text: 'a' }, 'reject:\n  - text: a\n'],
  ['skip: [a, b, c]\n', 'remove', 'skip[1]', undefined, 'skip: [a, c]\n'],
  ['version: 1\n# c\ntext:\n  skip: [a]\n', 'remove', 'text.skip[0]', undefined, 'version: 1\n# c\n'],
  ['r:\n  - min: 2\n    select: a\n', 'remove', 'r[0].min', undefined, 'r:\n  - select: a\n'],
  ['\ufeffversion: 1\r\n', 'set', 'text.root', 'a', '\ufeffversion: 1\r\ntext:\r\n  root: a\r\n'],
  ['\ufefftext:\n    root: a\n', 'set', 'input.maxBytes', 1, '\ufefftext:\n    root: a\ninput:\n    maxBytes: 1\n'],
  ['\ufefftext: {}\nversion: 1\n', 'remove', 'text', undefined, '\ufeffversion: 1\n'],
  [
    'fields:\n  l:\n    json: $.a\n    fields: { b: $.b }\n',
    'set',
    'fields.l.fields.b.optional',
    true,
    'fields:\n  l:\n    json: $.a\n    fields: { b: { json: $.b, optional: true } }\n',
  ],
  ['version: 1\n', 'remove', 'text.root', undefined, 'version: 1\n'],
])('%j: %s %s', (source, operation, rule, value, expected) => {
  expect(edited(source, operation, parsePath(rule), value)).toBe(expected);
});

test('changes made in turn become one edit', () => {
  const source = 'version: 1 # a\nrequire:\n  - text: b # c\n';
  const edits = composeEdits(source, [
    (text) => setValue(text, ['text', 'root'], 'main'),
    (text) => appendValue(text, ['text', 'skip'], 'nav'),
  ]);
  expect(edits).toEqual([{ range: { start: 14, end: 14 }, text: '\ntext:\n  root: main\n  skip: [nav]' }]);
});

const SOURCES = [
  `# c1
version: 1 # c2

text: # c3
  # c4
  root: main
  skip: [nav, '.a, .b'] # c5
  keep: noscript # c6
  inline:
  blocks: []
    # c7
require:
  - heading: A # c8
  # c9
  - select: a # c10
    # c11
    min: 2
  - { text: b, message: c } # c12
  - text: >
      folded
      text
  -
    text: "two
      lines"
# c13
input: {}`,
  `---
require:
- text: a # c1
-   select: b
    max: 3
text:
    skip:
    - a # c2
    - b
    keep: [ # c3
        a, # c4
        b, c,
        d # c5
    ]
# c6
`,
  `{ "version": 1, # c1
  "text": {"skip": ["a"], "root": "b"},
  "require": [
    {"text": "a"}, # c2
  ]
}
`,
];

const isCollection = (value) => typeof value === 'object' && value !== null;
const at = (data, path) => path.reduce((value, step) => value[step], data);
const pathsOf = (data, path: any[] = []) =>
  Object.entries(isCollection(data) ? data : {}).flatMap(([key, value]) => {
    const inner = [...path, Array.isArray(data) ? Number(key) : key];
    return [inner, ...pathsOf(value, inner)];
  });

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({
    unit: fc.constantFrom(...'ab1 :#-?,[]{}&*!|>\'"%@`\\\n\t~.<\u00a0\u0085\ud800'.split('')),
    maxLength: 4,
  }),
  fc.constantFrom('true', 'null', '1e3', '---', '...', '<<', '0x1'),
);
const record = (value) => fc.record({ one: value, two: value }, { requiredKeys: ['one'], noNullPrototype: true });
const values = fc.oneof(text, fc.nat(), fc.array(text), record(text), fc.array(record(fc.oneof(text, record(text)))));

test('an edit gives the intended content and keeps the comments of all other lines', () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('set', 'add', 'append', 'remove'), fc.nat(), values), {
    maxLength: 4,
  });
  const property = fc.property(
    fc.constantFrom(...SOURCES),
    fc.constantFrom('\n', '\r\n'),
    steps,
    (start, eol, list) => {
      let source = start.replaceAll('\n', eol);
      for (const [operation, choice, value] of list) {
        const data = parse(source);
        const paths = pathsOf(data).filter(([key]) => key !== 'version');
        if (paths.length < 2 || Object.keys(data).length < 2) return;
        let path = paths[choice % paths.length];
        const [parent, step, old] = [at(data, path.slice(0, -1)), path.at(-1), at(data, path)];
        if (operation === 'set') parent[step] = value;
        else if (operation === 'append') parent[step] = [...[old ?? []].flat(), value];
        else if (operation === 'add') {
          if (Array.isArray(parent) || 'added' in parent) continue;
          parent.added = { inner: value };
          path = [...path.slice(0, -1), 'added', 'inner'];
        } else {
          const gone = [...path];
          while (Object.keys(at(data, gone.slice(0, -1))).length === 1) gone.pop();
          const holder = at(data, gone.slice(0, -1));
          if (Array.isArray(holder)) holder.splice(gone.at(-1), 1);
          else delete holder[gone.at(-1)];
        }
        const after = edited(source, operation === 'add' ? 'set' : operation, path, value);
        expect(parse(after), after).toEqual(data);
        expect(after.replaceAll(eol, '')).not.toMatch(/[\r\n]/);
        const isAdding = operation === 'add' || (operation === 'append' && (Array.isArray(old) || !isCollection(old)));
        const comments = source.match(
          isAdding || (operation === 'set' && !isCollection(old)) ? /# c\d+/g : /^# c\d+/gm,
        );
        for (const comment of comments ?? []) expect(after).toMatch(new RegExp(`${comment}\\b`));
        source = after;
      }
    },
  );
  fc.assert(property, { seed: 4, numRuns: 400 });
}, 30_000);
