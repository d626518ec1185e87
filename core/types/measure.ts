// The units of measure that pages write beside numbers.
import { lazy } from '../memo';

/**
 * Each unit's symbol, followed by its other spellings. Plurals in "s" need no entry. Units that are also common words,
 * such as "in" and "a", are left out.
 */
const MEASURES = [
  '%, percent; °C; °F',
  'byte; kB, KiB, kilobyte; MB, MiB, Mo, megabyte; GB, GiB, Go, gigabyte; TB, TiB, terabyte; PB',
  'kbps, kbit; Mbps, Mbit; Gbps, Gbit; Hz; kHz; MHz; GHz; W, watt; kW; MW; GW; Wh; kWh; MWh; mAh; hp; kcal; kJ',
  'mg; g, gram; kg, kilo, kilogram; t, ton, tonne; oz, ounce; lb, pound',
  'ml; cl; dl; l, liter, litre; gal, gallon; tsp, teaspoon; tbsp, tablespoon; cup',
  'mm; cm; m, meter, metre; km, kilometer, kilometre; inch, inches; ft, foot, feet; yd, yard; mi, mile; mph',
  'm², m2, sqm; ft², ft2, sqft; km², km2; ha, hectare; acre',
  'ms; sec, s, second; min, minute; hour, h, hr, hourly; day, d, daily; week, wk, weekly',
  'month, mth, monthly, pcm; year, yr, annum, yearly, annually',
];

const symbolsBySpelling = lazy(() => {
  const units = MEASURES.flatMap((line) => line.split('; ')).map((unit) => unit.split(', '));
  return new Map(units.flatMap((spellings) => spellings.map((each) => [each.toLowerCase(), spellings[0]!])));
});

const WORD = String.raw`(%|°?\p{L}+[²2]?)(?![\p{L}\d])`;
/** Captures the unit, the word that makes it a rate (such as "per"), and the rate's denominator. */
const MEASURE = new RegExp(String.raw`^[ -]?(?:(?!(?:per|an?) )${WORD})?(?: ?(/|per |an? ) ?${WORD})?`, 'iu');

function symbolOf(word: string): string | undefined {
  const lowered = word.toLowerCase();
  return symbolsBySpelling().get(lowered) ?? symbolsBySpelling().get(lowered.replace(/(?<=..)s$/, ''));
}

/** Returns the unit at the start of the text after a number, in a canonical spelling: `GB`, `/month`, `km/hour`. */
export function measureAtStart(text: string): string | undefined {
  if (!text) return undefined;
  const [, word, rate = '', denominator] = MEASURE.exec(text)!;
  const unit = (word && symbolOf(word)) ?? '';
  // After a slash, "mo" means month, not megabyte. After "a", only a known unit forms a rate.
  const known = denominator && (/^mo$/i.test(denominator) ? 'month' : symbolOf(denominator));
  const per = known ?? (/^a/i.test(rate) ? undefined : denominator?.toLowerCase());
  return (per ? `${unit}/${per}` : unit) || undefined;
}
