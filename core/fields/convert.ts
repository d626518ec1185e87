// From the texts that were found to values: the steps, the type, and then the constraints.
import type { ValuePlan } from '../contract/plan';
import type { Scalar } from '../types/reading';
import { readAs, TYPE_NOUNS } from '../types/types';
import { quote } from '../wording';
import { brokenConstraint } from './constraints';
import { type Content, seamsOf, type Working, workingOf } from './content';
import type { Extraction } from './extraction';
import type { Failure } from './lookup';
import { applySteps } from './steps';

/** With neither a value nor a failure, the text stands for no value. A value that breaks a constraint has both. */
export interface Converted {
  content: Content;
  value?: Scalar;
  failure?: Failure;
  warnings: Failure[];
}

export function convertAll(extraction: Extraction, field: ValuePlan, contents: readonly Content[]): Converted[] {
  const texts = contents.map((content) => workingOf(content, undecodable(extraction, content)));
  applySteps(field, texts);
  return texts.map((text) => {
    for (const warning of extraction.concealment.warningsInside(text)) text.warnings.push(warning);
    return typed(extraction, field, text);
  });
}

function undecodable({ circumstances }: Extraction, { text, range }: Content): Failure | undefined {
  if (!circumstances.hasReplacements || !text.includes('\ufffd')) return undefined;
  const message = `${quote(text)} holds a byte that could not be decoded. Set input.encoding.`;
  return { code: 'undecodable-field', message, range };
}

function typed({ page, circumstances }: Extraction, field: ValuePlan, text: Working): Converted {
  const { content, value, failure, warnings, isCut, isReplaced } = text;
  if (failure || value === null || (!isReplaced && !String(value).trim())) return { content, failure, warnings };
  const { type } = field;
  const { range } = content;
  const wrongType = (problem: string): Converted => {
    const message = `expected ${TYPE_NOUNS[type.name]}, but ${problem}`.trimEnd();
    return { content, failure: { code: 'wrong-type', message, range }, warnings };
  };

  const isWrittenNumber = (type.name === 'number' || type.name === 'integer') && !isReplaced;
  const written = isWrittenNumber && !isCut ? (content.number ?? value) : value;
  const baseUrl = type.name === 'url' ? page.baseUrl() : undefined;
  const { origin: kind, attribute } = content;
  const reading = readAs(written, type, { kind, attribute, isCut, isConstant: isReplaced, baseUrl });
  if ('advice' in reading) return wrongType(`found ${quote(String(value))}. ${reading.advice}`);

  const seams = isWrittenNumber ? seamsOf(text) : [];
  if (seams.some(({ isInside }) => isInside)) {
    return wrongType(
      `the digits of ${quote(String(value))} are in separate elements, as cents or an old price would be. Select one of them, or an attribute.`,
    );
  }
  if (seams[0]) {
    const message = `${quote(String(value))} touches digits in another element, which may be its cents. Read an attribute that has the whole number, or name a footnote's mark in text.skip.`;
    warnings.push({ code: 'split-number', message, range: seams[0].range });
  }
  if (reading.warning) warnings.push({ ...reading.warning, range });
  const broken = brokenConstraint(field, reading.value, content, circumstances.now);
  return { content, value: reading.value, failure: broken, warnings };
}
