// A starter's `require` rules describe the page as it first was. An action that narrows the text has to take them along.
import { removeValue } from '../../core/contract/edit';
import { parsePath } from '../../core/contract/rule-path';
import { errorsOf, type Finding } from '../../core/result';
import { plural, quote } from '../../core/wording';
import { type Change, type Context, goodFixturesOf, setting, Trial } from '../edits/trial';
import { lengthFloor } from '../infer/phrases';

interface Relaxed {
  trial: Trial;
  /** What else was changed, to end the title with. */
  note: string;
}

/**
 * The changes, with `minLength` lowered and the phrases and elements removed that the page then fails.
 * Only new failures count, unless the page is to pass from now on.
 */
export function relaxed(context: Context, changes: Change[], mustPass = false): Relaxed | undefined {
  const trial = Trial.of(context, changes);
  if (!trial) return undefined;
  const errors = mustPass ? errorsOf(trial.on().result) : trial.newErrors();
  const lost = indexesOf(errors, /^missing-(?:heading|text|element)$/);
  const pages = [context.page, ...goodFixturesOf(context)];
  const short = indexesOf(
    [...errors, ...goodFixturesOf(context).flatMap((f) => trial.newErrors(f))],
    /^text-too-short$/,
  );
  if (lost.length + short.length === 0) return { trial, note: '' };
  const floor = Math.min(...pages.map((page) => lengthFloor(trial.on(page).page?.text ?? '')));
  const adjusted = Trial.of(context, [
    ...changes,
    ...short.map((index) => setting(['require', index, 'minLength'], floor)),
    ...lost.toReversed().map(
      (index): Change =>
        (source) =>
          removeValue(source, ['require', index]),
    ),
  ]);
  const rule = context.contract.config.require[lost[0] ?? 0]!;
  const what = lost.length === 1 ? quote(rule.heading ?? rule.text ?? rule.select!, 30) : plural(lost.length, 'thing');
  const notes = [short.length > 0 && `lower minLength to ${floor}`, lost.length > 0 && `stop requiring ${what}`];
  return adjusted && { trial: adjusted, note: `, and ${notes.filter(Boolean).join(' and ')}` };
}

function indexesOf(findings: Finding[], code: RegExp): number[] {
  const indexes = findings.filter((finding) => code.test(finding.code)).map(({ rule }) => Number(parsePath(rule!)[1]));
  return [...new Set(indexes)].toSorted((a, b) => a - b);
}
