// Joins the files of module/ into the one file that is exported.
import { coreTables } from './core-tables';
import { type PythonCall, fillDeclarations } from './literal';
import docstring from './module/__init__.py';
import accept from './module/accept.py';
import body from './module/body.py';
import builder from './module/builder.py';
import checker from './module/checker.py';
import decode from './module/decode.py';
import formats from './module/formats.py';
import formatting from './module/formatting.py';
import judge from './module/judge.py';
import labels from './module/labels.py';
import links from './module/links.py';
import model from './module/model.py';
import page from './module/page.py';
import parse from './module/parse.py';
import redact from './module/redact.py';
import redirects from './module/redirects.py';
import references from './module/references.py';
import render from './module/render.py';
import script from './module/script.py';
import search from './module/search.py';
import selector from './module/selector.py';
import shortPage from './module/short_page.py';
import signs from './module/signs.py';
import sniff from './module/sniff.py';
import stack from './module/stack.py';
import tables from './module/tables.py';
import tree from './module/tree.py';
import unsupported from './module/unsupported.py';
import walls from './module/walls.py';
import writers from './module/writers.py';

const IMPORT = /^(?:import \w+|from (\S+) import (\([^)]*\)|.+))\n/gm;

export function moduleSource(contract: PythonCall): string {
  const parts = [
    [model, fillDeclarations(tables, { CONTRACT: contract, ...coreTables() })],
    [accept, formats, labels, sniff, decode],
    [tree, stack, formatting, body, builder, references, parse, selector],
    [redact, links, writers, render, page],
    [search, shortPage, redirects, walls, signs, unsupported, judge],
    [checker, script],
  ].flat();
  return `${docstring}\n${importsOf(parts)}\n\n${parts.map(sectionOf).join('\n\n\n')}\n`;
}

/** Returns the standard library imports of all the parts, merged and sorted. */
function importsOf(parts: string[]): string {
  const plain = new Set<string>();
  const named = new Map<string, Set<string>>();
  for (const [line, from, names] of parts.flatMap((part) => [...part.matchAll(IMPORT)])) {
    if (!from) plain.add(line.trim());
    else if (!/^[._]/.test(from)) named.set(from, new Set([...(named.get(from) ?? []), ...names!.split(', ')]));
  }
  const fromLines = [...named].map(([from, names]) => `from ${from} import ${[...names].toSorted().join(', ')}`);
  return ['from __future__ import annotations', '', ...[...plain].toSorted(), ...fromLines.toSorted()].join('\n');
}

/** Returns a part without its imports, and with its docstring turned into a heading comment. */
function sectionOf(part: string): string {
  const [docstringLine, title] = /^"""(.*)"""\n/.exec(part)!;
  const rule = `# ${'-'.repeat(118)}`;
  return `${rule}\n# ${title}\n${rule}\n\n\n${part.slice(docstringLine.length).replace(IMPORT, '').trim()}`;
}
