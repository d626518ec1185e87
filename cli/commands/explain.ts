// The `explain` command: shows what changed between a good and a failing page, and proposes repairs.
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Repair } from '../../assist/edits/repair';
import type { Explanation } from '../../assist/explain/explanation';
import { decodedSource } from '../../core/analyse';
import { lineAndColumnAt, type Range } from '../../core/range';
import { passes } from '../../core/status';
import { isUrl } from '../../core/url';
import { UserError } from '../../core/errors';
import { baselineFieldsIn } from '../../job/baseline/file';
import { localPathOf } from '../../job/read-page';
import { escapeForTerminal } from '../../library/inert';
import type { ContractFile } from '../../project/contracts';
import { readKeptPage } from '../../project/kept-page';
import { explainPage, failedPageOf, pageOf } from '../../project/repair';
import { checkContextOf, type SavedPage } from '../../project/replay';
import { readFixture } from '../../project/test-fixture';
import { withExitCode } from '../exit';
import {
  contractForPageArgument,
  CONTRACT_HELP,
  loadContractArgument,
  nowOption,
  PAGE_HELP,
  type PageFlags,
  readerOf,
  readSavedPage,
  withPageFlags,
} from '../flags';
import { withPercentage } from '../progress';
import { formatCandidate, formatRepair, failedPageName } from '../report/repair';
import { colors, print, printJson, displayPath } from '../terminal';

interface ExplainFlags extends PageFlags {
  json?: boolean;
  now?: string;
  pick?: string;
  partial?: boolean;
  baseline?: string;
}

export function define(command: Command): void {
  command
    .summary('say what changed on a failing page, and propose repairs')
    .description(
      'Says what changed between two pages at each rule, and ranks the repairs that pass on both pages and on every fixture. Prints one as a diff if it is certain. Changes no file.',
    )
    .argument('<contract>', CONTRACT_HELP)
    .argument('<good>', 'a page on which the contract passes')
    .argument('<bad>', PAGE_HELP)
    .option('--pick <number>', "print this candidate's diff, certain or not")
    .addOption(
      new Option(
        '--partial',
        'without a candidate, print the diff for the rules that can be repaired, certain or not',
      ).conflicts('pick'),
    )
    .option('--baseline <file>', "also look for the values of the job's last good run")
    .option('--json', 'print the explanation as one line of JSON')
    .addOption(nowOption())
    .addHelpText('after', '\nExits with 1 if the page needs a repair and none is certain or picked.');
  withPageFlags(command).action(withExitCode(explain));
}

async function explain(contractPath: string, goodPage: string, badPage: string, flags: ExplainFlags): Promise<number> {
  if (flags.pick !== undefined && !/^[1-9]\d*$/.test(flags.pick))
    throw new UserError("--pick takes a candidate's number, from 1.");
  const badPath = localPathOf(badPage);
  const root = contractForPageArgument(
    loadContractArgument(contractPath),
    badPath && readKeptPage(badPath) ? badPage : goodPage,
    flags,
  );
  const baseline = flags.baseline === undefined ? undefined : baselineFieldsIn(flags.baseline);
  const reader = readerOf(flags);
  const options = { now: flags.now, records: 'until-failure' } as const;
  const good = await readSavedPage(reader, root.contract, goodPage, options);
  const failed = failedPageOf(root, await readSavedPage(reader, root.contract, badPage, options));
  const { file } = failed;
  const bad = { ...failed.page, name: failedPageName(failed) };
  const explanation = withPercentage('explaining', (onProgress) => explainPage(failed, { good, baseline, onProgress }));
  const { status, changes, whyNoRepair, candidates, partial } = explanation;
  const isCertain = !whyNoRepair;
  const certain = isCertain ? candidates[0] : undefined;
  const picked = flags.pick === undefined ? certain : candidates[Number(flags.pick) - 1];
  const code = picked || (isCertain && flags.pick === undefined) ? 0 : 1;
  if (flags.json) {
    printJson(
      picked && flags.pick ? { ...explanation, repair: repairIn(picked), whyNoRepair: undefined } : explanation,
    );
    return code;
  }
  const mark = passes(status) ? colors.green(`✓ ${status}`) : colors.red(`✗ ${status}`);
  print(`${colors.bold(mark)}  ${escapeForTerminal(bad.name)}`);
  const compared = explanation.comparedWith === good.name ? good : recordedPageNamed(file, explanation.comparedWith);
  const positionNow = positionFormatter(file, bad, 'at');
  const positionBefore = compared && positionFormatter(file, compared, 'was at');
  for (const { rule, message, range, oldRange } of picked?.rules ?? changes) {
    print(`  ${rule ? `${colors.bold(escapeForTerminal(rule))}: ` : ''}${escapeForTerminal(message)}`);
    if (range ?? oldRange)
      print(`    ${colors.dim([positionNow(range), positionBefore?.(oldRange)].filter(Boolean).join(', '))}`);
  }
  for (const candidate of picked ? [picked] : candidates) {
    const heading = `Candidate ${candidates.indexOf(candidate) + 1}${candidate.certain ? ', certain' : ''}`;
    print(`\n${formatCandidate(heading, candidate)}`);
  }
  if (partial) print(`\n${formatCandidate('These rules could be repaired, but the page would still fail', partial)}`);
  if (picked)
    print(
      `\nThis repair holds on ${escapeForTerminal(bad.name)} and was checked against every fixture:\n\n${formatRepair(file, picked)}`,
    );
  else if (partial && flags.partial) print(`\n${formatRepair(file, partial)}`);
  else print(conclusionOf(explanation, flags.pick));
  return code;
}

function conclusionOf({ whyNoRepair, candidates, partial }: Explanation, pick: string | undefined): string {
  if (pick !== undefined && candidates[0]) return `\nThere is no candidate ${pick}, only ${candidates.length}.`;
  if (!whyNoRepair) return 'The contract holds on this page, and no rule needs a repair.';
  if (candidates[0]) return `\nNo repair is certain. Compare the values, and print a candidate's diff with --pick N.`;
  return `\nNo repair. ${escapeForTerminal(whyNoRepair)}${partial ? ' --partial prints the diff for the rules above.' : ''}`;
}

/**
 * Loads a recorded page by its path from the contract's folder. Returns undefined for a page that was only downloaded.
 */
function recordedPageNamed(file: ContractFile, name: string): (SavedPage & { name: string }) | undefined {
  if (isUrl(name)) return undefined;
  const path = resolve(file.folder, name);
  return pageOf(file, { input: readFixture(file, path), path, name: displayPath(path) });
}

function repairIn({ title, edits, updates }: Repair): Repair {
  return { title, edits, updates };
}

/** Returns a function that formats a range in this page as "`lead` name:line:column". */
function positionFormatter(
  { contract }: ContractFile,
  { input, name, checkContext }: SavedPage & { name: string },
  lead: string,
): (range?: Range) => string | undefined {
  const source = decodedSource(input, contract, checkContextOf({ checkContext }));
  return (range) => {
    const place = range && source ? lineAndColumnAt(source, range.start) : undefined;
    return place && `${lead} ${escapeForTerminal(name)}:${place.line}:${place.column}`;
  };
}
