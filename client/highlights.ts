import { OverviewRulerLane, ThemeColor, window } from 'vscode';
import { editorRange, isContract, mayBePage } from './editors';
import { coalesce, DisposableOwner } from './listeners';
import type { PreviewPanel } from './panels/preview';
import type { Server } from './server';

/** While the cursor is on a rule, highlights the rule's matches in the visible pages and the preview. */
export class Highlights extends DisposableOwner {
  private readonly decoration = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor('editor.findMatchHighlightBackground'),
    outline: '1px dotted',
    outlineColor: new ThemeColor('contrastActiveBorder'),
    overviewRulerColor: new ThemeColor('editorOverviewRuler.findMatchForeground'),
    overviewRulerLane: OverviewRulerLane.Center,
  });

  constructor(
    private readonly server: Server,
    private readonly preview: PreviewPanel,
  ) {
    super();
    const refresh = coalesce(() => this.refresh());
    this.register(
      this.decoration,
      server.onChanged(refresh),
      window.onDidChangeActiveTextEditor(refresh),
      window.onDidChangeVisibleTextEditors(refresh),
      window.onDidChangeTextEditorSelection(({ textEditor }) => isContract(textEditor.document) && refresh()),
    );
  }

  private async refresh(): Promise<void> {
    const active = window.activeTextEditor;
    const editors = window.visibleTextEditors.filter(({ document }) => mayBePage(document));
    const previewed = this.preview.page?.uri;
    const pages = [
      ...new Set([...editors.map(({ document }) => document.uri.toString()), ...(previewed ? [previewed] : [])]),
    ];
    const matches =
      active && isContract(active.document) && pages.length > 0
        ? await this.server.request('htmlContract/matches', {
            uri: active.document.uri.toString(),
            position: { line: active.selection.active.line, character: active.selection.active.character },
            pages,
          })
        : [];
    // While the cursor is in a page's source, the preview highlights the element at the cursor instead.
    if (active && isContract(active.document))
      this.preview.post({
        type: 'matches',
        ranges: matches.filter(({ uri }) => uri === previewed).map(({ range }) => range),
      });
    for (const editor of editors) {
      const editorMatches = matches.filter(({ uri }) => uri === editor.document.uri.toString());
      editor.setDecorations(
        this.decoration,
        editorMatches.map(({ range }) => editorRange(range)),
      );
    }
  }
}
