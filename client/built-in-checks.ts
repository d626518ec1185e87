import { ConfigurationTarget, languages, type Memento, type Uri, window, workspace } from 'vscode';
import { SETTINGS_SECTION } from '../server/protocol';
import { withErrorNotification } from './feedback';
import { DisposableOwner } from './listeners';
import type { Server } from './server';

const ASKED_KEY = `${SETTINGS_SECTION}.askedAboutBuiltInChecks`;
const SETTINGS = ['validate.scripts', 'validate.styles'];
/** The `source` of the diagnostics that VS Code reports for a page's scripts and styles. */
const BUILT_IN_SOURCE = /^(?:css|javascript|typescript)$/;
/** The offer is made only for a page with at least this many built-in diagnostics. */
const MIN_PROBLEMS = 5;

/**
 * VS Code validates a saved page's scripts and styles as if they were the user's code. This offers once to turn that
 * off.
 */
export class BuiltInValidationPrompt extends DisposableOwner {
  /** Caches, by URI, whether a contract checks the page. Diagnostics change much more often than that does. */
  private readonly hasVerdictCache = new Map<string, Promise<boolean>>();

  constructor(
    private readonly server: Server,
    private readonly workspaceState: Memento,
  ) {
    super();
    const offer = withErrorNotification(() => this.offer());
    this.register(
      languages.onDidChangeDiagnostics(offer),
      server.onChanged(() => this.hasVerdictCache.clear()),
    );
    void offer();
  }

  private async offer(): Promise<void> {
    if (this.workspaceState.get(ASKED_KEY) || !workspace.workspaceFolders) return;
    const countIn = (uri: Uri): number =>
      languages.getDiagnostics(uri).filter(({ source = '' }) => BUILT_IN_SOURCE.test(source)).length;
    const page = window.visibleTextEditors
      .map(({ document }) => document)
      .find(({ uri, languageId }) => languageId === 'html' && countIn(uri) >= MIN_PROBLEMS);
    // An HTML file without a contract may be part of the user's own site, where validation is wanted.
    if (!page || !(await this.hasVerdict(page.uri.toString())) || this.workspaceState.get(ASKED_KEY)) return;
    await this.workspaceState.update(ASKED_KEY, true);
    const question = `VS Code lists ${countIn(page.uri)} problems in this page's own scripts and styles, which bury the contract's findings.`;
    const answer = await window.showInformationMessage(question, 'Turn Off in This Workspace', 'Keep');
    if (answer !== 'Turn Off in This Workspace') return;
    for (const name of SETTINGS)
      await workspace.getConfiguration('html').update(name, false, ConfigurationTarget.Workspace);
  }

  private hasVerdict(uri: string): Promise<boolean> {
    const answer =
      this.hasVerdictCache.get(uri) ??
      this.server.request('htmlContract/verdicts', { uri }).then(({ length }) => length > 0);
    this.hasVerdictCache.set(uri, answer);
    return answer;
  }
}
