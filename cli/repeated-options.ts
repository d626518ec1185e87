// What an option means when it is given twice. Commander alone would drop the first value without a word.
import type { Command } from 'commander';
import { UserError } from '../core/errors';

/** Settings that a later value overrides, as when a script adds to its defaults. Nothing is lost with the first. */
const OVERRIDABLE = new Set([
  'timeout',
  'retries',
  'delay',
  'max-pages',
  'now',
  'parser',
  'concurrency',
  'alarm-after',
  'hook-timeout',
]);

/** The parser of an option that takes all of its values. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Makes a second, different value a wrong call for every other option of the command and its subcommands. */
export function refuseRepeats(command: Command): void {
  for (const option of command.options) {
    if (option.parseArg === collect || OVERRIDABLE.has(option.name())) continue;
    const values = new Set<unknown>();
    command.on(`option:${option.name()}`, (value) => {
      if (values.add(value).size > 1) throw new UserError(`${option.long} takes one value, but got two. Keep one.`);
    });
  }
  command.commands.forEach(refuseRepeats);
}
