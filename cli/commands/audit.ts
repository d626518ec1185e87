// The `audit` command: mutates the fixtures to find site changes that a contract would not notice.
import type { Command } from 'commander';
import type { Mutant } from '../../assist/audit/audit';
import { plural } from '../../core/wording';
import { failsBaseline } from '../../job/baseline/drift';
import { escapeForTerminal } from '../../library/inert';
import { auditContract } from '../../project/repair';
import { withExitCode } from '../exit';
import { CONTRACT_HELP, loadContractArgument } from '../flags';
import { withPercentage } from '../progress';
import { formatRepair } from '../report/repair';
import { colors, print, printJson, displayPath } from '../terminal';

interface AuditFlags {
  json?: boolean;
  all?: boolean;
}

export function define(command: Command): void {
  command
    .summary('find the damage that a contract would let through')
    .description(
      'Damages the passing fixtures in the ways that sites change. Exits with 1 if a mutant passes with wrong output.',
    )
    .argument('<contract>', CONTRACT_HELP)
    .option('--all', 'also list the mutants that are caught or harmless')
    .option('--json', 'print the report as one line of JSON')
    .action(withExitCode(audit));
}

function audit(contractPath: string, { json, all }: AuditFlags): number {
  const file = loadContractArgument(contractPath);
  const report = withPercentage('auditing', (onProgress) => auditContract(file, failsBaseline, onProgress));
  const { counts, mutants, fixAll } = report;
  if (json) printJson(report);
  else {
    print(colors.bold(displayPath(file.path)));
    const listed = mutants.filter(({ outcome }) => all === true || outcome === 'silent' || outcome === 'baseline-only');
    listed.forEach((mutant, index) => {
      if (mutant.fixture !== listed[index - 1]?.fixture) print(`  ${escapeForTerminal(mutant.fixture)}`);
      print(formatMutant(mutant));
    });
    const fixed = mutants.filter(({ fix }) => fix).length;
    if (fixAll)
      print(
        `\nThese rules catch ${fixed < counts.silent ? `${fixed} of ` : ''}the silent mutants, and were checked against every fixture:\n\n${formatRepair(file, fixAll)}`,
      );
    const baseline = counts['baseline-only'];
    const tally = `${counts.caught} caught, ${counts.harmless} harmless, ${counts.silent} silent`;
    print(
      `\n${plural(mutants.length, 'mutant')}: ${tally}${baseline > 0 ? `, ${baseline} that only "check --baseline" can catch` : ''}`,
    );
  }
  return counts.silent > 0 ? 1 : 0;
}

function formatMutant({ outcome, description, detail, fix }: Mutant): string {
  const mark = {
    caught: colors.green('✓ caught'),
    harmless: colors.green('✓ harmless'),
    silent: colors.red('✗ silent'),
    'baseline-only': colors.yellow('- needs a baseline'),
  }[outcome];
  const lines = [`${mark}  ${escapeForTerminal(description)}`, `  ${colors.dim(escapeForTerminal(detail))}`];
  if (fix) lines.push(`  Fix: ${escapeForTerminal(fix.title)}`);
  return lines.map((line) => `    ${line}`).join('\n');
}
