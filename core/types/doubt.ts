import { quote } from '../wording';
import type { Origin, Reading, Scalar } from './reading';

/** A reason to think that a text means something other than the value that it spells. */
export interface Doubt {
  /** Whether the value is probably right all the same. */
  isSlight: boolean;
  advice: string;
}

export function refusal(advice: string): Doubt {
  return { isSlight: false, advice };
}

export function warning(advice: string): Doubt {
  return { isSlight: true, advice };
}

type Code = 'doubtful-number' | 'doubtful-time' | 'doubtful-url';

/** The gravest doubt decides. What the contract itself says is never refused for one, so that the contract opens. */
export function weigh(text: string, value: Scalar, doubts: (Doubt | undefined)[], code: Code, origin: Origin): Reading {
  const doubt = doubts.find((each) => each?.isSlight === false) ?? doubts.find(Boolean);
  if (!doubt) return { value };
  if (!doubt.isSlight && !origin.isConstant) return { advice: doubt.advice };
  return { value, warning: { code, message: `${quote(text)} was read as ${value}. ${doubt.advice}` } };
}
