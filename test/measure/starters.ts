// Checks that each page passes its own starter contract, and that other pages fail that contract. Usage: starters.ts
// FOLDER
import { UserError } from '../../core/errors';
import { checked, startedPages } from './support';

/**
 * The offsets in the page list at which the other pages are chosen. They are large because adjacent pages often come
 * from the same site.
 */
const STRIDES = [53, 101, 199];

const pages = [...startedPages(process.argv[2]!)];
const counts = { pages: pages.length, started: 0, holds: 0, otherPages: 0, failsOnOther: 0, longestInLines: 0 };
pages.forEach(({ name, bytes, starter }, index) => {
  if (starter instanceof UserError) return console.log(`${name}: ${starter.message}`);
  const holdsOn = (input: Buffer) => checked(name, input, starter).analysis.result.status === 'ok';
  counts.started++;
  counts.longestInLines = Math.max(counts.longestInLines, starter.source.trim().split('\n').length);
  if (holdsOn(bytes)) counts.holds++;
  else console.log(`${name}: fails its own starter`);
  for (const other of STRIDES.map((stride) => pages[(index + stride) % pages.length]!)) {
    counts.otherPages++;
    if (holdsOn(other.bytes)) console.log(`${name}: its starter also holds on ${other.name}`);
    else counts.failsOnOther++;
  }
});
console.log(counts);
