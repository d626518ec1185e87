import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { PROJECT } from '../support/command';

await oniguruma.loadWASM(readFileSync(createRequire(__filename).resolve('vscode-oniguruma/release/onig.wasm')).buffer);
/** A substitute for VS Code's JavaScript grammar. As in the real grammar, its rules continue until they are closed. */
const JAVASCRIPT = {
  scopeName: 'source.js',
  patterns: [],
  repository: {
    expression: {
      patterns: [
        { begin: '\\(', end: '\\)', patterns: [{ include: '#expression' }] },
        { name: 'string.quoted.single.js', begin: "'", end: "'" },
        { name: 'variable.js', match: '[a-z]+' },
      ],
    },
  },
};
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) =>
    scope === 'source.js'
      ? JAVASCRIPT
      : JSON.parse(readFileSync(join(PROJECT, 'syntaxes/html-contract.tmLanguage.json'), 'utf8')),
});
const grammar = (await registry.loadGrammar('source.html-contract'))!;

/** Returns the innermost scope of the text marked with «». */
function scopeOf(marked: string) {
  let state = textmate.INITIAL;
  for (const line of marked.split('\n')) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line.replace(/[«»]/g, ''), state);
    const [start, end] = [line.indexOf('«'), line.indexOf('»') - 1];
    if (start >= 0)
      return tokens.find(({ startIndex, endIndex }) => startIndex <= start && end <= endIndex)?.scopes.at(-1);
    state = ruleStack;
  }
  throw new Error('Nothing is marked.');
}

test.each([
  ['text:\n  «root»: main', 'entity.name.tag.yaml'],
  ['text:\n  root: «main» # why', 'entity.name.tag.css'],
  ['text:\n  root: main «# why»', 'comment.line.number-sign.yaml'],
  ['text:\n  root: «#prices»', 'comment.line.number-sign.yaml'],
  ["text:\n  root: '«#prices»'", 'entity.other.attribute-name.id.css'],
  ['text:\n  skip: [nav, «.ad»]', 'entity.other.attribute-name.class.css'],
  ['text:\n  skip:\n    - nav\n    - a«:first-child»', 'entity.other.attribute-name.pseudo-class.css'],
  ['text:\n  skip:\n    - nav\n  links: «true»', 'constant.language.yaml'],
  ["require:\n  - pattern: '\\d«{4}»'", 'keyword.operator.quantifier.regexp'],
  ['require:\n  - heading: «main .ad»', 'string.unquoted.plain.yaml'],
  ['require:\n  - { select: a[«href»], min: 2 }', 'entity.other.attribute-name.css'],
  ['fields:\n  title: «h1»', 'entity.name.tag.css'],
  ['fields:\n  pattern: «.motif»', 'entity.other.attribute-name.class.css'],
  ['fields:\n  a:\n    each: li\n    key: «name»', 'string.unquoted.plain.yaml'],
  ['fields:\n  a:\n    fields:\n      name: «b»', 'entity.name.tag.css'],
  ['fields:\n  a:\n    fields:\n      name: b\n    min: «2»', 'constant.numeric.yaml'],
  ["fields:\n  a: { select: h2, pattern: '(«\\S»+)', type: version }", 'constant.other.character-class.regexp'],
  ['fields:\n  a: { preceding: «h2» }', 'entity.name.tag.css'],
  ['fields:\n  a:\n    parts:\n      day: «.day»', 'entity.other.attribute-name.class.css'],
  ["fields:\n  a:\n    replace:\n      - { pattern: '«^»P', with: x }", 'keyword.control.anchor.regexp'],
  ['fields:\n  a:\n    either:\n      - select: «.a»', 'entity.other.attribute-name.class.css'],
  ['fields:\n  a: { select: h2, type: «version» }', 'string.unquoted.plain.yaml'],
  ["text:\n  root: 'main\nparser: «fast»", 'string.unquoted.plain.yaml'],
  ['fields:\n  a:\n    compute: 1 + «price» # why', 'variable.js'],
  ['fields:\n  a:\n    compute: price «# why»', 'comment.line.number-sign.yaml'],
  ['fields:\n  a:\n    compute: 1 +\n      «price»', 'variable.js'],
  ['fields:\n  a:\n    compute:\n      «price»', 'variable.js'],
  ["fields:\n  a:\n    compute: 'f(«price»)'", 'variable.js'],
  ["fields:\n  a:\n    compute: 'f(''«text»'')'", 'string.quoted.single.js'],
  ['fields:\n  a:\n    compute: "f(\\"«text»\\")"', 'string.quoted.double.js'],
  ['fields:\n  a:\n    compute: "1 +\n      «price»"', 'variable.js'],
  ['fields:\n  a:\n    compute: |\n      f(\n\n        key: «price»)', 'variable.js'],
  ['fields:\n  a:\n    compute: >- # why\n      «price»', 'variable.js'],
  ["fields:\n  a:\n    compute: |\n      f('\n    type: «number»", 'string.unquoted.plain.yaml'],
  ['fields:\n  a:\n    either:\n      - compute: «f»(\n        type: number', 'variable.js'],
  ['fields:\n  a:\n    either:\n      - compute: f(\n        «type»: number', 'entity.name.tag.yaml'],
  ['fields:\n  a: { compute: «price» < 3, type: boolean }', 'variable.js'],
  ["fields:\n  a: { compute: 'f(a, ', «type»: boolean }", 'entity.name.tag.yaml'],
  ['fields:\n  compute: «h1»', 'entity.name.tag.css'],
  ['fields:\n  a:\n    where: «price» > 3', 'variable.js'],
  ['fields:\n  a:\n    where:\n      «price» > 3', 'variable.js'],
  ['fields:\n  a:\n    where: { «court»: Family }', 'entity.name.tag.yaml'],
  ['fields:\n  a:\n    where:\n      court:\n        - «Family»', 'string.unquoted.plain.yaml'],
  ["url: 'https://a.example/{{ «sku» }}'", 'variable.js'],
  ["url: 'https://a.example/{{ f( }}«/end»'", 'string.quoted.yaml'],
  ['url:\n- https://a.example/{{ «sku» }}', 'variable.js'],
  ['url: >-\n  https://a.example/{{ 1 +\n  «sku» }}', 'variable.js'],
  ['request:\n  json: { q: "{{ «term» }}" }', 'variable.js'],
  ["next: { url: '?page={{ «page» + 1 }}' }", 'variable.js'],
  ['next:\n  select: «.next»', 'entity.other.attribute-name.class.css'],
  ["url: x\nrequire:\n  - text: '{{ «sku» }}'", 'string.quoted.yaml'],
])('%j is %s', (marked, scope) => {
  expect(scopeOf(marked)).toBe(scope);
});
