// What the reports of explain and audit share.
import { join } from 'node:path';
import type { Location } from 'vscode-languageserver';
import { applyEdits } from '../../core/contract/edit';
import type { Range } from '../../core/range';
import type { Repair } from '../../assist/edits/repair';
import { UserError } from '../../core/user-error';
import { unifiedDiff } from '../../project/changes';
import type { ContractFile } from '../../project/contracts';
import { rangeIn } from '../diagnostic';
import type { ReportItem } from '../protocol';
import { uriOf } from '../uris';
import type { ContractText } from '../workspace/contracts';
import type { Workspace } from '../workspace/workspace';

/** Report items about a contract as it stands in the editor, so that a fix can be applied to it. */
export class Reporter {
  readonly contract: ContractText;
  readonly file: ContractFile;

  constructor(
    private readonly workspace: Workspace,
    uri: string,
  ) {
    this.contract = workspace.contracts.at(uri);
    const { file, problems, link } = this.contract;
    if (!file)
      throw new UserError(
        problems[0] ? `The contract "${link.name}" is invalid. ${problems[0].message}` : 'Save the contract first.',
      );
    this.file = file;
  }

  inPage(uri: string, range: Range | undefined): Location | undefined {
    const check = range && this.workspace.checks.under(this.contract, uri);
    return check && { uri: check.uri, range: rangeIn(check.text, range) };
  }

  /** A fixture's name is its path from the contract's folder. */
  inFixture(name: string, range: Range | undefined): Location | undefined {
    return this.inPage(uriOf(join(this.file.folder, name)), range);
  }

  repair({ title, edits, updates }: Repair, button: string): ReportItem {
    const { source } = this.contract;
    const diff = unifiedDiff(source, applyEdits(source, edits), '', '').replaceAll('\r', '');
    return {
      tone: 'good',
      title,
      detail:
        updates.length > 0
          ? `This changes what ${updates.join(' and ')} records. Afterwards, accept the new output.`
          : undefined,
      code: diff.slice(diff.indexOf('@@')),
      fix: { title: button, edit: this.contract.editOf(edits) },
    };
  }
}
