import { ConfigurationTarget, languages, type Memento, type Uri, window, workspace } from 'vscode';
import { SECTION } from '../server/protocol';
import { showingErrors } from './feedback';
import { Owner } from './listeners';
import type { Server } from './server';

const ASKED = `${SECTION}.askedAboutBuiltInChecks`;
const SETTINGS = ['validate.scripts', 'validate.styles'];
/** The `source` of the diagnostics that VS Code reports for a page's scripts and styles. */
const BUILT_IN_SOURCE = /^(?:css|javascript|typescript)$/;
/** The offer is made only for a page with at least this many built-in diagnostics. */
const MANY_PROBLEMS = 5;

/**
 * VS Code validates a saved page's scripts and styles as if they were the user's code. This offers once to turn that
 * off.
 */
export class BuiltInChecks extends Owner {
  /** Caches, by URI, whether a contract checks the page. Diagnostics change much more often than that does. */
  private readonly answers = new Map<string, Promise<boolean>>();

  constructor(
    private readonly server: Server,
    private readonly memory: Memento,
  ) {
    super();
    const offer = showingErrors(() => this.offer());
    this.own(
      languages.onDidChangeDiagnostics(offer),
      server.onChanged(() => this.answers.clear()),
    );
    void offer();
  }

  private async offer(): Promise<void> {
    if (this.memory.get(ASKED) || !workspace.workspaceFolders) return;
    const countIn = (uri: Uri): number =>
      languages.getDiagnostics(uri).filter(({ source = '' }) => BUILT_IN_SOURCE.test(source)).length;
    const page = window.visibleTextEditors
      .map(({ document }) => document)
      .find(({ uri, languageId }) => languageId === 'html' && countIn(uri) >= MANY_PROBLEMS);
    // An HTML file without a contract may be part of the user's own site, where validation is wanted.
    if (!page || !(await this.hasVerdict(page.uri.toString())) || this.memory.get(ASKED)) return;
    await this.memory.update(ASKED, true);
    const question = `VS Code lists ${countIn(page.uri)} problems in this page's own scripts and styles, which bury the contract's findings.`;
    const answer = await window.showInformationMessage(question, 'Turn Off in This Workspace', 'Keep');
    if (answer !== 'Turn Off in This Workspace') return;
    for (const name of SETTINGS)
      await workspace.getConfiguration('html').update(name, false, ConfigurationTarget.Workspace);
  }

  private hasVerdict(uri: string): Promise<boolean> {
    const answer =
      this.answers.get(uri) ?? this.server.request('htmlContract/verdicts', { uri }).then(({ length }) => length > 0);
    this.answers.set(uri, answer);
    return answer;
  }
}
