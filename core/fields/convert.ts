// From the texts that were found to values: the steps, the type, and then the constraints.
import type { ValuePlan } from '../contract/plan';
import type { Scalar } from '../types/reading';
import { readAs, TYPE_NOUNS } from '../types/types';
import { quote } from '../wording';
import { brokenConstraint } from './constraints';
import { type Content, type Working, workingOf } from './content';
import { checkDigits } from './digits';
import type { Extraction } from './extraction';
import type { Failure } from './lookup';
import { applySteps } from './steps';

/** With neither a value nor a failure, the text stands for no value. A value that breaks a constraint has both. */
export interface Converted {
  content: Content;
  value?: Scalar;
  failure?: Failure;
  warnings: Failure[];
  /** Why it stands for no value. Follows its quoted text. */
  whyNone?: string;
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
  const { content, value, failure, warnings, isReplaced } = text;
  const isCut = text.match !== undefined;
  if (failure) return { content, failure, warnings };
  if (value === null) return { content, warnings, whyNone: 'stands for none' };
  if (!isReplaced && !String(value).trim()) return { content, warnings, whyNone: "leaves the pattern's group empty" };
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

  const { refusal, warning } = checkDigits(text, type);
  if (refusal) return wrongType(refusal);
  if (warning) warnings.push(warning);
  if (reading.warning) warnings.push({ ...reading.warning, range });
  const broken = brokenConstraint(field, reading.value, content, circumstances.now);
  return { content, value: reading.value, failure: broken, warnings };
}
