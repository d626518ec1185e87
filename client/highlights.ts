import { OverviewRulerLane, ThemeColor, window } from 'vscode';
import { Owner } from './disposables';
import { isContract, mayBePage, rangeOf } from './editors';
import { latest } from './latest';
import type { Server } from './server';

/** With the cursor on a rule, lights up its matches in the visible pages. */
export class Highlights extends Owner {
  private readonly decoration = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor('editor.findMatchHighlightBackground'),
    outline: '1px dotted',
    outlineColor: new ThemeColor('contrastActiveBorder'),
    overviewRulerColor: new ThemeColor('editorOverviewRuler.findMatchForeground'),
    overviewRulerLane: OverviewRulerLane.Center,
  });

  constructor(private readonly server: Server) {
    super();
    const refresh = latest(() => this.refresh());
    this.own(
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
    const matches =
      active && isContract(active.document) && editors.length > 0
        ? await this.server.ask('htmlContract/matches', {
            uri: active.document.uri.toString(),
            position: { line: active.selection.active.line, character: active.selection.active.character },
            pages: editors.map(({ document }) => document.uri.toString()),
          })
        : [];
    for (const editor of editors) {
      const own = matches.filter(({ uri }) => uri === editor.document.uri.toString());
      editor.setDecorations(
        this.decoration,
        own.map(({ range }) => rangeOf(range)),
      );
    }
  }
}
