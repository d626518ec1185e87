// From the texts that were found to values: the steps, the type, and then the constraints.
import { attributeReadBy, type ValuePlan } from '../contract/plan';
import type { Scalar } from '../types/reading';
import { readAs, TYPE_NOUNS } from '../types/types';
import { quote } from '../wording';
import { brokenConstraint } from './constraints';
import { type Content, seamsOf, workingOf } from './content';
import type { Extraction } from './extraction';
import type { Failure } from './lookup';
import { applySteps, type Stepped } from './steps';

/** With neither a value nor a failure, the text stands for no value. A value that breaks a constraint has both. */
export interface Converted {
  content: Content;
  value?: Scalar;
  failure?: Failure;
  warnings: Failure[];
}

export function convertAll(extraction: Extraction, field: ValuePlan, contents: readonly Content[]): Converted[] {
  const texts = contents.map((content) => ({ ...workingOf(content), failure: undecodable(extraction, content) }));
  return applySteps(field, texts).map((text) => {
    const converted = typed(extraction, field, text);
    const concealed = extraction.concealment.warningsInside(text);
    return {
      ...converted,
      content: text.content,
      warnings: [text.warnings ?? [], concealed, converted.warnings ?? []].flat(),
    };
  });
}

function undecodable({ circumstances }: Extraction, { text, range }: Content): Failure | undefined {
  if (!circumstances.hasReplacements || !text.includes('\ufffd')) return undefined;
  const message = `${quote(text)} holds a byte that could not be decoded. Set input.encoding.`;
  return { code: 'undecodable-field', message, range };
}

function typed({ page, circumstances }: Extraction, field: ValuePlan, text: Stepped): Partial<Converted> {
  const { content, value, failure, isCut, isReplaced } = text;
  if (failure) return { failure };
  if (value === null || (!isReplaced && !String(value).trim())) return {};
  const { type } = field;
  const { range } = content;
  const isNumeric = type.name === 'number' || type.name === 'integer';
  const wrongType = (problem: string): Partial<Converted> => ({
    failure: { code: 'wrong-type', message: `expected ${TYPE_NOUNS[type.name]}, but ${problem}`.trimEnd(), range },
  });

  const written = isNumeric && !isCut && !isReplaced ? (content.number ?? value) : value;
  const baseUrl = type.name === 'url' ? page.baseUrl() : undefined;
  const reading = readAs(written, type, { kind: content.origin, attribute: attributeReadBy(field), isCut, baseUrl });
  if ('advice' in reading) return wrongType(`found ${quote(String(value))}. ${reading.advice}`);

  const seams = isNumeric && !isReplaced ? seamsOf(text) : [];
  if (seams.some(({ isInside }) => isInside)) {
    return wrongType(
      `the digits of ${quote(String(value))} are in separate elements, as cents or an old price would be. Select one of them, or an attribute.`,
    );
  }
  const warnings: Failure[] = reading.warning ? [{ ...reading.warning, range }] : [];
  if (seams[0]) {
    const message = `${quote(String(value))} touches digits in another element, which may be its cents. Read an attribute that has the whole number, or name a footnote's mark in text.skip.`;
    warnings.push({ code: 'split-number', message, range: seams[0].range });
  }
  return {
    value: reading.value,
    failure: brokenConstraint(field, reading.value, content, circumstances.now),
    warnings,
  };
}
