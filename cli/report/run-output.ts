// Writes the results of `run` to standard output and to the `--report` file.
import { existsSync } from 'node:fs';
import { UserError } from '../../core/errors';
import { escapeAsOneLine } from '../../library/inert';
import { writeFiles } from '../../project/file-changes';
import { readFileToReplace, utf8TextOf } from '../../project/files';
import { printAndWait, jsonLine, note } from '../terminal';
import { formatJob, type JobResult, REPORT_HEADING } from './run';

export const RUN_FORMATS = ['text', 'json', 'markdown'] as const;
const UNFINISHED = 'The run has not finished.';

export interface OutputFlags {
  json?: boolean;
  format: (typeof RUN_FORMATS)[number];
  report?: string;
  quiet?: boolean;
}

/**
 * Each job's output is written before its baseline is saved, so that no change is lost if the run is killed. The
 * summary comes last.
 */
export class RunOutput {
  /** The error from writing the report. After an error, the run continues without the report. */
  reportError?: UserError;
  private readonly format: OutputFlags['format'];
  private readonly sections: string[] = [];
  private hasPrinted = false;

  constructor(private readonly flags: OutputFlags) {
    this.format = flags.json ? 'json' : flags.format;
    this.withReportPath((path) => {
      // If the path is invalid, the write below reports that with a better message.
      const old = existsSync(path) ? readFileToReplace(path) : undefined;
      if (old && old.length > 0 && !utf8TextOf(old).startsWith(REPORT_HEADING))
        throw new UserError(
          `${escapeAsOneLine(path)} is no report of html-contract, and was left as it is. Name another file.`,
        );
    });
    this.writeReport(UNFINISHED);
  }

  /** Outputs one job's result. `findings` are already formatted as text. */
  async add(result: JobResult, findings: readonly string[]): Promise<void> {
    const { report: section } = result;
    if (this.format === 'markdown') {
      if (section) await this.print(section);
    } else if (section || !this.flags.quiet)
      await this.print(this.format === 'json' ? jsonLine(result) : formatJob(result, findings));
    if (!section || !this.flags.report) return;
    this.sections.push(section);
    this.writeReport(UNFINISHED);
  }

  async end(summary: string): Promise<void> {
    if (this.hasPrinted || !this.flags.quiet) {
      if (this.format === 'json') note(summary);
      else await this.print(this.format === 'markdown' ? `${summary}.` : `\n${summary}`);
    }
    this.writeReport(`${summary}.`);
  }

  private print(text: string): Promise<void> {
    const heading = this.format === 'markdown' && !this.hasPrinted ? `${REPORT_HEADING}\n\n` : '';
    this.hasPrinted = true;
    return printAndWait(heading + text);
  }

  private writeReport(summary: string): void {
    this.withReportPath((path) =>
      writeFiles([{ path, content: [`${REPORT_HEADING}\n\n${summary}\n`, ...this.sections].join('\n') }]),
    );
  }

  private withReportPath(change: (path: string) => void): void {
    try {
      if (this.flags.report && !this.reportError) change(this.flags.report);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.reportError = error;
    }
  }
}
