import type { Edit } from '../../core/contract/contract-error';
import type { Trial } from './trial';

export interface Proposal {
  kind: 'require' | 'skip' | 'root' | 'reject' | 'empty' | 'field' | 'records' | 'table' | 'fix';
  title: string;
  /** Of the contract's source. */
  edits: Edit[];
}

/** The title says so if a fixture that stands for a failure would pass. */
export function proposalOf(trial: Trial, kind: Proposal['kind'], title: string): Proposal {
  const names = trial.effects().flatMap((effect) => (effect.kind === 'lets-pass' ? effect.fixture.name : []));
  return {
    kind,
    title: names[0] ? `${title}. This lets the failing ${names.join(' and ')} pass` : title,
    edits: trial.edits,
  };
}
