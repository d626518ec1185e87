// Finding and removing private data in a page and in its recording.
import type { OnProgress } from '../assist/pages';
import type { PrivateItem } from '../assist/sanitize/find';
import { findPrivate, sanitize, type SanitizeResult } from '../assist/sanitize/sanitize';
import { analyse, type Analysis, type CheckContext, type Input } from '../core/analyse';
import type { Contract } from '../core/contract/contract';
import { withoutSecrets } from '../core/url';
import { UserError } from '../core/errors';
import { formContractOf } from '../crawl/before';
import type { ContractFile } from './contracts';
import { outcomeOf } from './expectation';
import { linkKeyOf, type RecordedPage, type Recording } from './recording';
import { pageOf } from './repair';
import { contractOfRecorded, contextOfRecorded, recordingOf, replayPage, type SavedPage } from './replay';

export interface SanitizedRun extends SanitizeResult {
  recording?: Recording;
}

export function privateDataIn(file: ContractFile, source: SavedPage): PrivateItem[] {
  const page = pageOf(file, source);
  const others = recordingOf(file.contract, source)?.pages ?? [];
  return [
    ...findPrivate(file.contract, page),
    ...others.flatMap((other) =>
      findPrivate(contractFor(file, other), {
        name: other.link,
        input: other.read(),
        checkContext: contextOfRecorded(other, page.checkContext),
      }),
    ),
  ];
}

/**
 * Sanitizes a page and its recording. If a link contained private data, the cleaned link still leads to the same
 * recorded page. Throws a `UserError` if sanitizing would change the run's status or errors.
 */
export function sanitizePage(file: ContractFile, source: SavedPage, onProgress?: OnProgress): SanitizedRun {
  const page = pageOf(file, source);
  const recording = recordingOf(file.contract, source);
  if (!recording) return sanitize(file.contract, page, onProgress);

  const numbers = new Map<string, number>();
  const sanitizedPages: SanitizeResult[] = [];
  /** Maps each link's key to the link's address after sanitizing. */
  const addresses = new Map<string, string>();
  const clean = (contract: Contract, input: Input, before: CheckContext, after: CheckContext): Uint8Array => {
    const sanitized = sanitize(contract, { name: page.name, input, checkContext: before }, undefined, { numbers });
    const newAddresses = linkAddressesIn(analyse(sanitized.input, contract, after));
    linkAddressesIn(analyse(input, contract, before)).forEach((old, index) =>
      addresses.set(linkKeyOf(old), newAddresses[index] ?? old),
    );
    sanitizedPages.push(sanitized);
    onProgress?.(sanitizedPages.length, recording.pages.length + 1);
    return Buffer.from(sanitized.input);
  };
  const input = clean(file.contract, page.input, page.checkContext, page.checkContext);
  // Each page is recorded after the page that links to it, so its new address is already known.
  const pages = recording.pages.map((recorded): RecordedPage => {
    const { link, checkContext: old, read } = recorded;
    const address = addresses.get(link);
    const isRedirected = old.url !== link.split('#', 1)[0];
    const checkContext = address && !isRedirected ? { ...old, url: withoutSecrets(address) } : old;
    const before = contextOfRecorded(recorded, page.checkContext);
    const bytes = clean(contractFor(file, recorded), read(), before, { ...before, ...checkContext });
    return { ...recorded, link: address ? linkKeyOf(address) : link, checkContext, path: undefined, read: () => bytes };
  });

  const cleanedRecording = { ...recording, pages };
  const verdictOn = (first: Input, others: Recording): string => {
    const { status, errors } = outcomeOf(
      replayPage(file.contract, { input: first, checkContext: page.checkContext, recording: others }).result,
    );
    return [status, ...errors].join(', ');
  };
  const [before, after] = [verdictOn(page.input, recording), verdictOn(input, cleanedRecording)];
  if (before !== after)
    throw new UserError(`These pages cannot be sanitized: their verdict is ${before}, and would then be ${after}.`);
  return {
    input,
    recording: cleanedRecording,
    removed: sanitizedPages.flatMap(({ removed }) => removed),
    kept: sanitizedPages.flatMap(({ kept }) => kept),
  };
}

function contractFor(root: ContractFile, page: RecordedPage): Contract {
  const { contract } = contractOfRecorded(root, page);
  return page.role === 'form' ? formContractOf(contract) : contract;
}

function linkAddressesIn({ links: { next, followed } }: Analysis): string[] {
  return [...followed, ...(next ? [next] : [])].map(({ address }) => address);
}
