import { attributesReadBy } from '../../core/contract/plan';
import type { Element } from '../../core/parse/tree';
import { quote } from '../../core/wording';
import { qualification, reintroduction, relabelling } from './context';
import { shapeOf } from './likeness';
import { frameOf } from './meaning';
import type { Pair } from './pairing';
import { givesMany } from './sites';
import type { Tracking } from './tracking';

/** A change of meaning is in the template, so a few records show it. */
const MAX_SAMPLES = 20;

/** A sentence, if what the page says about the elements has changed along with their markup. */
export function doubtOnMeaning(tracking: Tracking, pairs: Pair[], selector: string): string | undefined {
  const { site, targets, comparison } = tracking;
  if (site.role === 'filter' || site.rule === 'text.root') return undefined;
  const side = comparison.old;
  const samples = pairs.slice(0, MAX_SAMPLES);
  const isNew = ({ old, now }: Pair): boolean =>
    side.other.shareOf(now) < 0.5 && side.leaves.page.lineOf(old) !== side.other.leaves.page.lineOf(now);
  const isNewContent = samples.every(isNew);
  const qualified = samples
    .map((pair) => qualification(pair, side, [tracking.selector, selector], isNewContent))
    .find(Boolean);
  if (site.role === 'required') return qualified;
  if (!site.field?.parent && (site.role !== 'value' || givesMany(site))) {
    // The old selector may go on matching the start of a list.
    const [now] = tracking.to.select(`${tracking.selector}, ${selector}`);
    return (now && reintroduction({ old: targets[0]!, now }, side)) ?? qualified;
  }
  for (const step of [-1, 1]) {
    const changes = samples.flatMap((pair) => relabelling(pair, side, step) ?? []);
    // In new records the neighbours are new too, and only what they all have is a label.
    const isLabel = tracking.isSingle || !isNewContent || (changes.length > 1 && new Set(changes).size === 1);
    if (isLabel && changes.length > samples.length / 2) return changes[0];
  }
  return (isNewContent ? reframing(tracking, samples[0]!.now) : undefined) ?? qualified;
}

/** A new number has other words or signs around it than the old ones had. A date has its months. */
function reframing({ site, targets, comparison: { old: side } }: Tracking, now: Element): string | undefined {
  const field = site.field!;
  if ((field.kind === 'value' && field.type.name === 'date') || attributesReadBy(field).length > 0) return undefined;
  const texts = targets.slice(0, MAX_SAMPLES).map((old) => side.leaves.page.lineOf(old));
  const text = side.other.leaves.page.lineOf(now);
  const isReframed = texts.every((old) => shapeOf(old) !== undefined && frameOf(old) !== frameOf(text));
  return isReframed ? `${quote(text, 40)} has another unit or form than ${quote(texts[0]!, 40)}.` : undefined;
}
