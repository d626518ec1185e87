import type { Command } from 'commander';
import { analyse } from '../../core/analyse';
import { placeOf, type Range } from '../../core/range';
import { passes } from '../../core/result';
import type { ContractFile } from '../../project/contracts';
import { explainPage, type PageToRepair } from '../../project/repair';
import { exiting } from '../exit';
import { CONTRACT, loadContractArgument, nowOption, PAGE, type PageFlags, withPageFlags } from '../flags';
import { inert } from '../../library/inert';
import { withMeter } from '../meter';
import { formatRepair, readPageToRepair } from '../repair-io';
import { colors, print, printJson } from '../terminal';

interface ExplainFlags extends PageFlags {
  json?: boolean;
  now?: string;
}

export function define(command: Command): void {
  command
    .summary('say what changed on a failing page, and propose a repair')
    .description(
      'Says what changed between two pages at each rule. Prints a repair as a diff if one holds on the new page and keeps every expectation. Changes no file.',
    )
    .argument('<contract>', CONTRACT)
    .argument('<good>', 'a page on which the contract holds')
    .argument('<bad>', PAGE)
    .option('--json', 'print the explanation as one line of JSON')
    .addOption(nowOption())
    .addHelpText('after', '\nExits with 1 if the page needs a repair and none was found.');
  withPageFlags(command).action(exiting(explain));
}

async function explain(contractPath: string, goodPage: string, badPage: string, flags: ExplainFlags): Promise<number> {
  const file = loadContractArgument(contractPath);
  const good = await readPageToRepair(file, goodPage, flags);
  const bad = await readPageToRepair(file, badPage, flags);
  const explanation = withMeter('explaining', (onProgress) => explainPage(file, bad, onProgress, good));
  const { status, changes, repair, whyNoRepair } = explanation;
  if (flags.json) printJson(explanation);
  else {
    const mark = passes(status) ? colors.green(`✓ ${status}`) : colors.red(`✗ ${status}`);
    print(`${colors.bold(mark)}  ${inert(bad.name)}`);
    const [now, before] = [placer(file, bad, 'at'), placer(file, good, 'was at')];
    for (const { rule, message, range, oldRange } of changes) {
      print(`  ${rule ? `${colors.bold(inert(rule))}: ` : ''}${inert(message)}`);
      if (range ?? oldRange) print(`    ${colors.dim([now(range), before(oldRange)].filter(Boolean).join(', '))}`);
    }
    if (repair)
      print(
        `\nThis repair holds on ${inert(bad.name)} and was checked against every fixture:\n\n${formatRepair(file, repair)}`,
      );
    else
      print(whyNoRepair ? `\nNo repair. ${inert(whyNoRepair)}` : 'The contract holds, and finds what it found before.');
  }
  return whyNoRepair ? 1 : 0;
}

function placer(
  { contract }: ContractFile,
  { input, name, given }: PageToRepair & { name: string },
  lead: string,
): (range?: Range) => string | undefined {
  const { source = '' } = analyse(input, contract, { ...given, now: new Date().toISOString(), textOnly: true });
  return (range) => {
    const place = range && source ? placeOf(source, range.start) : undefined;
    return place && `${lead} ${inert(name)}:${place.line}:${place.column}`;
  };
}
