import { type DocumentSymbol, type DocumentSymbolParams, SymbolKind } from 'vscode-languageserver';
import { isScalar, isSeq } from 'yaml';
import { type Entry, entryTree } from '../../core/contract/locate';
import { rangeIn } from '../lsp';
import type { ContractText } from '../workspace/contracts';
import type { Workspace } from '../workspace/workspace';

export function outline(workspace: Workspace, { textDocument }: DocumentSymbolParams): DocumentSymbol[] {
  const contract = workspace.contracts.at(textDocument.uri);
  return entryTree(contract.yaml()).map((entry) => symbolOf(contract, entry, false));
}

/** A field's children are its nested fields, not its options. A rule is named after its first line. */
function symbolOf(contract: ContractText, entry: Entry, isField: boolean): DocumentSymbol {
  const { key, node, path, children } = entry;
  const isRule = !key && children.length > 0;
  const textOf = ({ range }: Entry): string => contract.source.slice(range.start, range.end).split(/[\r\n]/, 1)[0]!;
  const ownFields = children.find((child) =>
    ['fields', 'parts', 'either'].includes(String(child.path.at(-1))),
  )?.children;
  const childEntries = isField ? (ownFields ?? []) : isRule ? [] : children;
  const holdsFields = isField || (path.length === 1 && path[0] === 'fields');
  return {
    name: (key ? String(path.at(-1)) : textOf(children[0] ?? entry)).trim() || '…',
    detail: key && isScalar(node) ? node.source : isField && children[0] ? textOf(children[0]) : undefined,
    kind: isSeq(node) || (isField && ownFields) ? SymbolKind.Array : isField ? SymbolKind.Field : SymbolKind.Property,
    range: rangeIn(contract.text, entry.range),
    selectionRange: rangeIn(contract.text, key ?? entry.range),
    children: childEntries.map((child) => symbolOf(contract, child, holdsFields)),
  };
}
