// Handles options that are given twice. By default, Commander would silently drop the first value.
import type { Command } from 'commander';
import { UserError } from '../core/errors';

/** Options whose last value wins, so that a script can override its own defaults. */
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

/** The argument parser for an option that collects all of its values. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Makes any other option throw if it gets two different values, in this command and its subcommands. */
export function rejectRepeatedOptions(command: Command): void {
  for (const option of command.options) {
    if (option.parseArg === collect || OVERRIDABLE.has(option.name())) continue;
    const values = new Set<unknown>();
    command.on(`option:${option.name()}`, (value) => {
      if (values.add(value).size > 1) throw new UserError(`${option.long} takes one value, but got two. Keep one.`);
    });
  }
  command.commands.forEach(rejectRepeatedOptions);
}
