// Does each page's starter contract hold on it, and fail on other pages? Usage: starters.ts FOLDER
import { UserError } from '../../core/errors';
import { checked, startedPages } from './support';

/** How far along the list the other pages are. Neighbours are often from one site. */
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
