import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { PROJECT } from '../support/command';

await oniguruma.loadWASM(readFileSync(createRequire(__filename).resolve('vscode-oniguruma/release/onig.wasm')).buffer);
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync(join(PROJECT, 'syntaxes/html-contract.tmLanguage.json'), 'utf8')),
});
const grammar = (await registry.loadGrammar('source.html-contract'))!;

/** The innermost scope of the text marked with «». */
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
])('%j is %s', (marked, scope) => {
  expect(scopeOf(marked)).toBe(scope);
});
