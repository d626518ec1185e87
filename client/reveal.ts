// Opens files beside the extension's panels, so that they never cover a panel.
import {
  commands,
  type Range,
  Selection,
  type Tab,
  TabInputWebview,
  type TextEditor,
  TextEditorRevealType,
  Uri,
  type ViewColumn,
  type WebviewPanel,
  window,
  workspace,
} from 'vscode';
import { type Location, SETTINGS_SECTION } from '../server/protocol';
import { editorRange } from './editors';
import { PREVIEW_TYPE } from './panels/shell';

/** True if the tab is one of the extension's panels. With `viewType`, true only for that kind of panel. */
export function isPanel(tab: Tab | undefined, viewType = SETTINGS_SECTION): boolean {
  return tab?.input instanceof TabInputWebview && tab.input.viewType.includes(viewType);
}

/** Returns the first column whose active tab is not such a panel, or else a new column. */
export function freeColumn(viewType?: string): ViewColumn {
  const { all } = window.tabGroups;
  return all.find(({ activeTab }) => !isPanel(activeTab, viewType))?.viewColumn ?? all.length + 1;
}

/**
 * Returns the column for the preview of `page`: its `current` column, or else the column beside the active editor.
 * Another column is used if the preview would cover the page, or the report that opened the preview.
 */
export function columnBeside(page: string, current: ViewColumn | undefined): ViewColumn {
  const { all, activeTabGroup: active } = window.tabGroups;
  const pageEditors = window.visibleTextEditors.filter(
    ({ document, viewColumn }) => viewColumn && document.uri.toString() === page,
  );
  const pageColumn = (pageEditors.find(({ viewColumn }) => viewColumn !== current) ?? pageEditors[0])?.viewColumn;
  const reportColumn =
    isPanel(active.activeTab) && !isPanel(active.activeTab, PREVIEW_TYPE) ? active.viewColumn : undefined;
  const candidates = [current ?? active.viewColumn + 1, ...all.map(({ viewColumn }) => viewColumn)];
  return candidates.find((column) => column !== pageColumn && column !== reportColumn) ?? all.length + 1;
}

/**
 * Moves a panel and keeps its tab open. VS Code turns a moved panel into a temporary tab, which the next opened file
 * would replace. `keepEditor` prevents that, but works only on the focused tab.
 */
export function movePanel(panel: WebviewPanel, column: ViewColumn): void {
  const listener = panel.onDidChangeViewState(() => {
    if (!panel.active) return;
    listener.dispose();
    void commands.executeCommand('workbench.action.keepEditor');
  });
  panel.reveal(column, false);
}

export function visibleEditorOf(uri: string): TextEditor | undefined {
  return window.visibleTextEditors.find(({ document, viewColumn }) => viewColumn && document.uri.toString() === uri);
}

/** Shows a file in the editor that already shows it, or else in a column whose active tab is not a panel. */
export async function showFile(uri: string, preserveFocus = false, selection?: Range): Promise<TextEditor> {
  const viewColumn = visibleEditorOf(uri)?.viewColumn ?? freeColumn();
  return window.showTextDocument(Uri.parse(uri), { viewColumn, preserveFocus, selection, preview: false });
}

/** Selects a range in the editor. The focus stays in the panel `from`, or moves to the editor if none is given. */
export async function reveal({ uri, range }: Location, from?: WebviewPanel): Promise<void> {
  const { start, end } = editorRange(range);
  const editor = await showFile(uri, from !== undefined, editorRange(range));
  if (isPastRenderLimit(editor, editorRange(range))) {
    // The command acts on the focused editor, and its effect lasts until the file is closed.
    await showFile(uri);
    await commands.executeCommand('editor.action.toggleWordWrap');
    from?.reveal();
  }
  editor.selection = new Selection(end, start);
  editor.revealRange(editor.selection.with(start, start), TextEditorRevealType.InCenterIfOutsideViewport);
}

/**
 * True if VS Code would not render the range, because it cuts off long lines unless they wrap. The API does not expose
 * word wrap, but a line of this length that is fully visible cannot be wrapped.
 */
function isPastRenderLimit({ document, visibleRanges }: TextEditor, { start, end, isSingleLine }: Range): boolean {
  const limit = workspace.getConfiguration('editor', document).get('stopRenderingLineAfter', 10_000);
  const line = document.lineAt(start.line).range;
  const lastCharacter = isSingleLine ? end.character : line.end.character;
  return limit >= 0 && lastCharacter > limit && visibleRanges.some((visible) => visible.contains(line));
}
