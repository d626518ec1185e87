import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { locateRule } from '../../core/contract/bases';
import { reparse } from '../../core/contract/contract';
import { appendValue, applyEdits, removeValue, setValue } from '../../core/contract/edit';
import { editContract } from '../../core/contract/edit-contract';
import { locate, parseYaml, rangeInScalar } from '../../core/contract/locate';
import { check, parseContract } from '../../library/library';
import { loadContractFile } from '../../project/contracts';
import { workspace } from '../support/workspace';

const PAGE = '<h1>Lamp</h1><h2>Red</h2><p class="price">1.234</p>';

/** Every file gets `version: 1` as its first line. */
function project(files: Record<string, string>) {
  const folder = workspace(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, `version: 1\n${text}\n`])),
  );
  const load = () => loadContractFile(folder.path('a.extract.yaml')).contract;
  const error = () => {
    try {
      return load();
    } catch (thrown) {
      return (thrown as Error).message.replaceAll(folder.path('/'), '');
    }
  };
  return { ...folder, load, error };
}

describe('merging', () => {
  test('mappings merge through a chain, and anything else replaces', () => {
    const contract = project({
      'shared/root.yaml':
        'require: [{ text: Missing }]\nfields: { title: h1, price: { select: .price, type: number, locale: en } }',
      'shared/shop.yaml': 'extends: root.yaml\nfixtures: x/*.html\nfields: { colour: h1, gone: .gone }',
      'a.extract.yaml':
        'extends: shared/shop.yaml\nrequire: [{ text: Lamp }]\nfields: { price: { locale: de }, colour: h2, gone: null }',
    }).load();
    expect(Object.entries(check(PAGE, contract).fields!)).toEqual([
      ['title', 'Lamp'],
      ['price', 1234],
      ['colour', 'Red'],
    ]);
    expect(contract.config.fixtures).toBeUndefined();
  });

  test('null is a value where one is valid, and an unquoted #id removes nothing', () => {
    const base = { 'b.yaml': 'vars: { town: Mill }\nfields: { title: h1 }' };
    expect(project({ ...base, 'a.extract.yaml': 'extends: b.yaml\nvars: { town: null }' }).load().config.vars).toEqual({
      town: null,
    });
    expect(project({ ...base, 'a.extract.yaml': 'extends: b.yaml\nfields:\n  title: #main' }).error()).toContain(
      'YAML reads #main as a comment',
    );
  });

  test('a field that repeats an inherited step settles the order of its steps', () => {
    const replace = 'replace: { pattern: a, with: i }';
    const resultOf = (keys: string) =>
      check(
        PAGE,
        project({
          'b.yaml': `fields: { title: { select: h1, ${replace} } }`,
          'a.extract.yaml': `extends: b.yaml\nfields: { title: { ${keys} } }`,
        }).load(),
      );
    expect(resultOf("pattern: '^L(?:am|i)'").findings.map(({ code }) => code)).toEqual(['step-order']);
    expect(resultOf(`pattern: '^L(?:am|i)', ${replace}`).fields).toEqual({ title: 'Lim' });
  });

  test("a base's paths are relative to the base", () => {
    const follow = (name: string) => `${name}: { follow: link, contract: detail.yaml }`;
    const { load, path } = project({
      'shared/b.yaml': `request: { before: [token.yaml] }\nfields: { link: { select: a, attr: href, type: url }, ${follow('theirs')} }`,
      'shared/detail.yaml': 'fields: { a: h1 }',
      'shared/token.yaml': 'url: https://example.org/\nfields: { token: h1 }',
      'detail.yaml': 'fields: { b: h1 }',
      'a.extract.yaml': `extends: shared/b.yaml\nurl: https://example.org/\nfields: { ${follow('ours')} }`,
    });
    const { followed, before } = load();
    expect([...followed!.values(), ...before!].map((file) => file.path)).toEqual(
      ['shared/detail.yaml', 'detail.yaml', 'shared/token.yaml'].map(path),
    );
  });

  test("the hash changes with a base's text, but not with its line ends", () => {
    const { load, write } = project({ 'b.yaml': 'strict: true', 'a.extract.yaml': 'extends: b.yaml' });
    const { sha256 } = load();
    write('b.yaml', '\uFEFFversion: 1\r\nstrict: true\r\n');
    expect(load().sha256).toBe(sha256);
    write('b.yaml', 'version: 1\nstrict: false\n');
    expect(load().sha256).not.toBe(sha256);
  });

  test('a rule is found in the file that it is written in', () => {
    const contract = project({
      'b.yaml': 'require: [{ text: a }, { text: b }]\nfields:\n  price: { select: .price, type: number }',
      'a.extract.yaml': 'extends: b.yaml\nrequire: [{ text: c }]\nfields: { price: { locale: de } }',
    }).load();
    const places = ['fields.price.select', 'fields.price.locale', 'require[1]', 'text.root'].map((rule) => {
      const { base, isExact, source, range } = locateRule(contract, rule);
      return isExact && `${base?.name ?? 'own'} ${source.slice(range.start, range.end)}`;
    });
    expect(places).toEqual(['b.yaml select', 'own locale', false, false]);
  });
});

describe('errors', () => {
  test("a followed contract's `before` is refused, as no run would check it", () => {
    const { error } = project({
      'a.extract.yaml': 'fields: { a: { select: a, attr: href, type: url }, b: { follow: a, contract: b.yaml } }',
      'b.yaml': 'url: https://example.org/\nrequest: { before: c.yaml }',
      'c.yaml': 'url: https://example.org/',
    });
    expect(error()).toContain('b.yaml has a "before"');
  });

  test.each([
    [{}, 'a.extract.yaml:2:1: b.yaml: Cannot read the contract: no such file or directory.'],
    [
      { 'b.yaml': 'extends: a.extract.yaml' },
      'b.yaml:2:1: These contracts extend each other: a.extract.yaml → b.yaml → a.extract.yaml. (Extended by a.extract.yaml.)',
    ],
    [
      { 'b.yaml': '\nfeilds: {}' },
      'b.yaml:3:1: Unknown key "feilds". Did you mean "fields"? (Extended by a.extract.yaml.)',
    ],
    [{ 'b.yaml': 'extends: [c.yaml, d.yaml]' }, expect.stringContaining('b.yaml:2:1: extends must be text.')],
    [{ 'b.yaml': 'strict: true\nstrict: false' }, expect.stringContaining('b.yaml:3:1: Invalid YAML')],
    [
      { 'b.yaml': 'fields:\n  a: { compute: 1 + limt }\nvars: { limit: 1 }' },
      expect.stringContaining('b.yaml:3:21: "limt" is not a name'),
    ],
    [
      { 'b.yaml': 'url: https://example.org/\nrequest: { before: a.extract.yaml }' },
      expect.stringContaining('b.yaml:3:12: These contracts wait for each other'),
    ],
  ])('%j', (files, message) => {
    expect(project({ ...files, 'a.extract.yaml': 'extends: b.yaml' }).error()).toEqual(message);
  });

  test.each([
    'extends: NAME',
    'url: https://example.org/\nrequest: { before: NAME }',
    'fields: { a: { select: a, attr: href, type: url }, b: { follow: a, contract: NAME } }',
  ])('a file that is no contract is not shown: %s', (rule) => {
    const { write, path, error } = project({});
    write('notes.txt', 'version: 1\nhunter2: x');
    write('settings.yaml', 'version: 1\nhunter2: x');
    write('plain.yaml', 'vars: { a: *hunter2 }');
    const names = ['notes.txt', 'settings.yaml', 'plain.yaml'];
    if (process.platform !== 'win32') {
      symlinkSync(path('settings.yaml'), path('link.extract.yaml'));
      names.push('link.extract.yaml');
    }
    for (const name of names) {
      write('a.extract.yaml', `version: 1\n${rule.replace('NAME', name)}`);
      expect(error()).toMatch(/: (A contract is a file whose name|This is not taken for a contract)/);
      expect(error()).not.toContain('hunter2');
    }
  });

  test.each(['extends: b.yaml', 'url: https://example.org/\nrequest: { before: b.yaml }'])(
    'parseContract reads no file: %s',
    (rule) => {
      expect(() => parseContract(`version: 1\n${rule}`)).toThrow('use loadContract()');
    },
  );
});

test.each([
  [
    'an option of a field in short form',
    (text: string) => setValue(text, ['fields', 'title', 'pick'], 'first'),
    { fields: { title: { select: 'h1', pick: 'first' } } },
  ],
  [
    'one key of a field',
    (text: string) => setValue(text, ['fields', 'price', 'select'], 'p'),
    { fields: { price: { select: 'p' } } },
  ],
  [
    'an entry of a list',
    (text: string) => appendValue(text, ['require'], { text: 'Red' }),
    { require: [{ text: 'Lamp' }, { text: 'Red' }] },
  ],
  [
    'a removal',
    (text: string) => removeValue(text, ['fields', 'price', 'locale']),
    { fields: { price: { locale: null } } },
  ],
])('an edit of %s writes only an override', (_, change, override) => {
  const contract = project({
    'b.yaml': 'require: [{ text: Lamp }]\nfields: { title: h1, price: { select: .price, type: number, locale: de } }',
    'a.extract.yaml': 'extends: b.yaml # shared',
  }).load();
  const source = applyEdits(contract.source, editContract(contract, [change]));
  expect(source).toContain('# shared');
  expect(parseYaml(source).toJS()).toEqual({ version: 1, extends: 'b.yaml', ...override });
  expect(reparse(contract, source).config.fields.map(({ name }) => name)).toEqual(['title', 'price']);
});

test.each([
  'a: 1 + name',
  "a: '''x'' + name'",
  'a: "\\"\\u00e9\\" + name"',
  'a: >\r\n  1 +\r\n  name\r\n',
  'a: |- # name\n  1 +\n\n    name',
  'a: 1 +\n   name',
])('a range of the text of %j is found in the source', (source) => {
  const yaml = parseYaml(source);
  const start = (yaml.get('a') as string).indexOf('name');
  const range = rangeInScalar(source, locate(yaml, source, ['a']).node, { start, end: start + 4 });
  expect(range).toEqual({ start: source.lastIndexOf('name'), end: source.lastIndexOf('name') + 4 });
});
