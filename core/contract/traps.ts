// Detects valid YAML that probably does not mean what the author intended, because quotes are missing.
import { type Document, isScalar, isSeq, Scalar } from 'yaml';
import { type DataOf, messageFor } from '../findings/findings';
import { selectorProblem } from '../select/compile';
import type { Problem } from './contract-error';
import { allEntries, type Entry, entryTree, rangeOfNode, stringOf } from './locate';
import { contentKindAt } from './json-schema';
import { formatPath } from './rule-path';
import { isPlainNumber } from './variable-schema';
import { singleQuoted } from './yaml-text';

/** Names in brackets that are far more often attributes than tags. */
const LIKELY_ATTRIBUTE = /^(hidden|role|itemprop|itemscope|href|lang|(aria|data)-[\w-]+)$/;

type Trap = Problem & { data: DataOf<'needs-quotes'> };

export function quotingTraps(yaml: Document.Parsed, source: string): (Trap & { rule: string })[] {
  return allEntries(entryTree(yaml)).flatMap((entry) => {
    const trap =
      listTrap(entry, source) ??
      commentTrap(entry, source) ??
      numberTrap(entry, source, yaml) ??
      variableTrap(entry, source);
    return trap ? { ...trap, rule: formatPath(entry.path) } : [];
  });
}

function needsQuotes(source: string, range: Problem['range'], reading: string): Trap {
  const text = singleQuoted(source.slice(range.start, range.end));
  const data = { reading, quoted: text };
  const message = messageFor('needs-quotes', data);
  return { code: 'needs-quotes', data, message, range, fix: { title: 'Put it in quotes', range, text } };
}

/** Detects `skip: [hidden]`, which YAML reads as a list with the tag name `hidden`, not as an attribute selector. */
function listTrap({ node, children: [item, second], path }: Entry, source: string): Trap | undefined {
  const name = item && !second && isSeq(node) && node.flow ? stringOf(item) : undefined;
  if (!name || !LIKELY_ATTRIBUTE.test(name) || contentKindAt(path) !== 'selector') return undefined;
  return needsQuotes(source, rangeOfNode(node)!, `[${name}] as a list with the tag <${name}>, not as an attribute`);
}

/** Detects numbers that lose digits: YAML reads `value: 02134` as 2134, and `default: 1.10` as 1.1. */
function numberTrap({ node, path }: Entry, source: string, yaml: Document.Parsed): Trap | undefined {
  if (!isScalar(node) || typeof node.value !== 'number' || !['value', 'default'].includes(String(path.at(-1))))
    return undefined;
  const range = rangeOfNode(node)!;
  const written = source.slice(range.start, range.end);
  const hasType = yaml.hasIn([...path.slice(0, -1), 'type']);
  return written === String(node.value) || hasType
    ? undefined
    : needsQuotes(source, range, `${written} as the number ${node.value}`);
}

/**
 * Detects variables and request values that lose digits. `zip: 02134` would request the page for 2134, and a very long
 * number is rounded.
 */
function variableTrap({ node, path }: Entry, source: string): Trap | undefined {
  const top = String(path[0]);
  const isSent = ['request', 'next'].includes(top) && (path.includes('with') || path.includes('json'));
  const isPassedOn = isSent || ['vars', 'jobs'].includes(top);
  if (!isScalar(node) || typeof node.value !== 'number' || !isPassedOn) return undefined;
  const range = rangeOfNode(node)!;
  const written = source.slice(range.start, range.end);
  return isPlainNumber(written) ? undefined : needsQuotes(source, range, `${written} as the number ${node.value}`);
}

/** Detects a comment that cuts a value short. In `select: main #prices`, the selector is only `main`. */
function commentTrap({ node, path }: Entry, source: string): Trap | undefined {
  if (!isScalar(node) || node.type !== Scalar.PLAIN || typeof node.value !== 'string') return undefined;
  const { start, end } = rangeOfNode(node)!;
  const [written, comment] = /^[ \t]+(#\S.*?)(?=[ \t]*(?:\s#\s.*)?$)/.exec(/^.*/.exec(source.slice(end))![0]) ?? [];
  if (!written) return undefined;
  const holds = contentKindAt(path);
  const isText = holds !== undefined || ['heading', 'text', 'title'].includes(String(path.at(-1)));
  if (!isText || (holds === 'selector' && selectorProblem(node.value + written))) return undefined;
  return needsQuotes(source, { start, end: end + written.length }, `${comment} as a comment`);
}
