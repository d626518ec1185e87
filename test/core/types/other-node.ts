// The program that nodes.test.ts runs under each Node version. `write` prints samples, and `read` parses samples from
// standard input.
import { readFileSync } from 'node:fs';
import { localeProblem } from '../../../core/types/locale';
import { timeZoneProblem } from '../../../core/types/time-zone';
import { read } from './cases';
import { type Sample, writtenDates, writtenPrices } from './written';

function answer({ type, text, keys }: Sample) {
  if (type === 'locale') return { problem: localeProblem(text) };
  return type === 'timeZone' ? { problem: timeZoneProblem(text) } : read(type, text, keys);
}

const isWriting = process.argv[2] === 'write';
const output = isWriting ? [...writtenPrices(), ...writtenDates()] : JSON.parse(readFileSync(0, 'utf8')).map(answer);
process.stdout.write(JSON.stringify(output));
