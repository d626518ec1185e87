import { quote } from '../wording';

export function localeProblem(tag: string): string | undefined {
  // For a locale that it lacks, Intl would silently take the machine's.
  try {
    if (Intl.NumberFormat.supportedLocalesOf(tag).length > 0) return undefined;
  } catch {}
  return `${quote(tag)} is not a known locale. Use a language tag such as en, de or pt-BR.`;
}
