// Showing files beside the extension's own panels, never over them.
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
import { type Location, SECTION } from '../server/protocol';
import { editorRange } from './editors';

/** Whether a tab is one of the extension's panels, or the one with this view type. */
export function isPanel(tab: Tab | undefined, viewType = SECTION): boolean {
  return tab?.input instanceof TabInputWebview && tab.input.viewType.includes(viewType);
}

/** The first column that does not have such a panel in front, or else a new one. */
export function freeColumn(viewType?: string): ViewColumn {
  const { all } = window.tabGroups;
  return all.find(({ activeTab }) => !isPanel(activeTab, viewType))?.viewColumn ?? all.length + 1;
}

export function editorOf(uri: string): TextEditor | undefined {
  return window.visibleTextEditors.find(({ document, viewColumn }) => viewColumn && document.uri.toString() === uri);
}

/** In the editor that already shows the file, if there is one. */
export async function showFile(uri: string, preserveFocus = false, selection?: Range): Promise<TextEditor> {
  const viewColumn = editorOf(uri)?.viewColumn ?? freeColumn();
  return window.showTextDocument(Uri.parse(uri), { viewColumn, preserveFocus, selection, preview: false });
}

/** Selects a range. The keyboard stays in the panel `from`, and without one goes to the editor. */
export async function reveal({ uri, range }: Location, from?: WebviewPanel): Promise<void> {
  const { start, end } = editorRange(range);
  const editor = await showFile(uri, from !== undefined, editorRange(range));
  if (isBeyondDrawing(editor, editorRange(range))) {
    // The command acts on the editor that has the keyboard, and lasts until the file is closed.
    await showFile(uri);
    await commands.executeCommand('editor.action.toggleWordWrap');
    from?.reveal();
  }
  editor.selection = new Selection(end, start);
  editor.revealRange(editor.selection.with(start, start), TextEditorRevealType.InCenterIfOutsideViewport);
}

/** VS Code draws only the start of a long line, unless it is wrapped. Wrapped, it is never in view whole. */
function isBeyondDrawing({ document, visibleRanges }: TextEditor, { start, end, isSingleLine }: Range): boolean {
  const limit = workspace.getConfiguration('editor', document).get('stopRenderingLineAfter', 10_000);
  const line = document.lineAt(start.line).range;
  const lastCharacter = isSingleLine ? end.character : line.end.character;
  return limit >= 0 && lastCharacter > limit && visibleRanges.some((visible) => visible.contains(line));
}
