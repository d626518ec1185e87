// Adapts responses to the client's capabilities. Features assume a client that supports everything, and this removes
// what the actual client does not support.
import {
  type ClientCapabilities,
  type CodeAction,
  type Command,
  type CompletionItem,
  CompletionItemKind,
  type Diagnostic,
  type DocumentSymbol,
  type Hover,
  type MarkupContent,
  MarkupKind,
  type SymbolInformation,
} from 'vscode-languageserver';
import { withoutMarkdown } from '../lsp';

export class CapabilityAdapter {
  client: ClientCapabilities['textDocument'];

  diagnostic({ relatedInformation, tags, ...rest }: Diagnostic): Diagnostic {
    const capabilities = { ...this.client?.publishDiagnostics, ...this.client?.diagnostic };
    return {
      ...rest,
      relatedInformation: capabilities.relatedInformation ? relatedInformation : undefined,
      tags: capabilities.tagSupport && tags?.filter((tag) => capabilities.tagSupport!.valueSet.includes(tag)),
    };
  }

  hover(hover: Hover | null): Hover | null {
    return (
      hover && { ...hover, contents: inFormat(hover.contents as MarkupContent, this.client?.hover?.contentFormat) }
    );
  }

  completion({ documentation, kind, ...rest }: CompletionItem): CompletionItem {
    const { completionItem, completionItemKind } = this.client?.completion ?? {};
    // A client that sends no `valueSet` knows only the kinds in the first version of the protocol.
    const isKnown = completionItemKind?.valueSet !== undefined || kind! <= CompletionItemKind.Reference;
    return {
      ...rest,
      kind: isKnown ? kind : CompletionItemKind.Value,
      documentation: documentation && inFormat(documentation as MarkupContent, completionItem?.documentationFormat),
    };
  }

  symbols(symbols: DocumentSymbol[], uri: string): DocumentSymbol[] | SymbolInformation[] {
    const flatten = (
      { name, kind, range, children = [] }: DocumentSymbol,
      containerName?: string,
    ): SymbolInformation[] => [
      { name, kind, location: { uri, range }, containerName },
      ...children.flatMap((child) => flatten(child, name)),
    ];
    return this.client?.documentSymbol?.hierarchicalDocumentSymbolSupport
      ? symbols
      : symbols.flatMap((symbol) => flatten(symbol));
  }

  actions(actions: CodeAction[]): (CodeAction | Command)[] {
    const capabilities = this.client?.codeAction;
    if (!capabilities?.codeActionLiteralSupport) return actions.flatMap(({ command }) => command ?? []);
    return capabilities.isPreferredSupport ? actions : actions.map((action) => ({ ...action, isPreferred: undefined }));
  }
}

function inFormat(markdown: MarkupContent, formats: MarkupKind[] | undefined): MarkupContent {
  return formats?.includes(MarkupKind.Markdown)
    ? markdown
    : { kind: MarkupKind.PlainText, value: withoutMarkdown(markdown.value) };
}
