import { TextDocument } from 'vscode-languageserver-textdocument';
import { findContracts } from '../../project/contracts';
import { contractDiagnostics } from '../../server/contract/diagnostics';
import { pageDiagnostics } from '../../server/page/diagnostics';
import { isContractDocument } from '../../server/uris';
import type { EditorState } from '../../server/workspace/documents';
import { Workspace } from '../../server/workspace/workspace';
import { type Files, workspace as temporaryFolder } from '../support/workspace';
import { textsIn, unmarked } from '../support/texts';

/** Creates a real folder and a `Workspace` for it, so that a test can call the server's features in process. */
export function editorOn(files: Files) {
  const folder = temporaryFolder(files);
  const workspace = new Workspace({ report() {}, stopIfCancelled() {} });
  const documents = new Map<string, TextDocument>();
  const texts = textsIn(folder, (name) => documents.get(name));
  const state: EditorState = {
    contractPaths: findContracts(folder.root),
    settings: { skippedRegions: 'hint' },
    hasCommands: false,
  };
  let revision = 0;

  const setState = (change: Partial<EditorState>) =>
    workspace.update({ changed: [], closed: [], state: Object.assign(state, change) });
  const setText = (name: string, text: string, isEdited: boolean, language = documents.get(name)?.languageId) => {
    const uri = texts.uri(name);
    const languageId = language ?? (isContractDocument({ uri }) ? 'html-contract' : 'html');
    const version = ++revision;
    documents.set(name, TextDocument.create(uri, languageId, version, text));
    workspace.update({ changed: [{ uri, languageId, version, text, isEdited, revision }], closed: [], state });
  };
  const diagnostics = (name: string) => {
    const document = { uri: texts.uri(name) };
    return (isContractDocument(documents.get(name) ?? document) ? contractDiagnostics : pageDiagnostics)(
      workspace,
      document,
    );
  };
  setState({});

  return {
    ...texts,
    folder,
    workspace,
    setState,
    diagnostics,
    problems: (name: string) => texts.linesOf(name, diagnostics(name)),
    document: (name: string) => documents.get(name)!,
    open: (name: string, text = folder.read(name), language?: string) => setText(name, text, false, language),
    /** Opens a text with position marks, and returns the request parameters for those marks. */
    openAt(name: string, marked: string) {
      setText(name, unmarked(marked).text, false);
      return texts.at(name, marked);
    },
    /** Replaces the first occurrence of `before` in an open document. */
    edit(name: string, before: string, after: string) {
      const text = documents.get(name)!.getText();
      if (!text.includes(before)) throw new Error(`${name} does not hold ${before}`);
      setText(
        name,
        text.replace(before, () => after),
        true,
      );
    },
    close(name: string) {
      documents.delete(name);
      workspace.update({ changed: [], closed: [texts.uri(name)], state });
    },
  };
}
