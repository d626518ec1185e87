import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Location, WorkspaceEdit } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { isAlias, isScalar } from 'yaml';
import { type Base, layersOf, locateInLayers } from '../../core/contract/bases';
import { type Contract, parseContract } from '../../core/contract/contract';
import { ContractError, type Edit, type Problem } from '../../core/contract/contract-error';
import { schemasAt } from '../../core/contract/json-schema';
import { type Entry, entryTree, parseYaml, stringOf } from '../../core/contract/locate';
import { parsePath } from '../../core/contract/rule-path';
import { FORMAT_NAMES, type InputFormat } from '../../core/parse/input-formats';
import type { Range } from '../../core/range';
import { lazy } from '../../core/memo';
import { attempt, UserError } from '../../core/errors';
import { nearest } from '../../core/wording';
import {
  type ContractFile,
  contractsIn,
  isContractPath,
  loadContractFile,
  locationOfContract,
  readContractSource,
} from '../../project/contracts';
import { isBelow, isSamePath } from '../../project/files';
import { claims, expectationPath, type FixtureOwner, fixturesOf } from '../../project/fixtures';
import { firstPageOf } from '../../project/recording';
import { contractOfPage, recordedPagesOf } from '../../project/replay';
import { rangeIn } from '../lsp';
import { type EditBasis, type ContractLink, LANGUAGE_ID } from '../protocol';
import { isSameUri, keyOfUri, pathOfUri, uriOf } from '../uris';
import { Cache, isGone, stampOf } from './cache';
import type { Documents, OpenDocument } from './documents';

/** The capacity in characters. Every contract's globs are checked for each page, so thousands of contracts must fit. */
const CACHE_CAPACITY = 8_000_000;
const ENTRY_WEIGHT = 1000;
const MAX_LENGTH = 1_000_000;
/** A limit that is far above the number of top-level keys in any real contract. */
const MAX_SECTIONS = 100;

/** A contract's text from the editor, or from disk if it is not open. The contract may be invalid. */
export class ContractText {
  readonly contract: Contract | undefined;
  readonly problems: Problem[] = [];
  readonly text: TextDocument;
  readonly yaml = lazy(() => parseYaml(this.source.length > MAX_LENGTH ? '' : this.source));
  readonly source: string = '';
  /**
   * The text of each base and linked contract that was read while loading, by path. Loading stops at the first error.
   */
  readonly referencedSources = new Map<string, string>();
  private readonly layers = lazy(() =>
    layersOf({ source: this.source.length > MAX_LENGTH ? '' : this.source, bases: this.bases() }),
  );

  constructor(
    readonly uri: string,
    read: () => string,
    private readonly readOther: (path: string) => string,
  ) {
    const readReferenced = (path: string): string =>
      this.referencedSources.set(path, readOther(path).replace(/^\uFEFF/, '')).get(path)!;
    try {
      const path = pathOfUri(uri);
      this.source = read();
      this.contract = path ? loadContractFile(path, this.source, readReferenced).contract : parseContract(this.source);
    } catch (error) {
      if (!(error instanceof ContractError)) throw error;
      this.problems = error.problems;
    }
    this.text = TextDocument.create(uri, LANGUAGE_ID, 0, this.source);
  }

  /**
   * Returns the contract as it would be if the file `uri` had this text. That file may be the contract or a file that
   * it refers to.
   */
  withSourceOf(uri: string, source: string): ContractText {
    const readOther = (path: string): string => (isSameUri(uriOf(path), uri) ? source : this.readOther(path));
    return new ContractText(this.uri, () => (isSameUri(this.uri, uri) ? source : this.source), readOther);
  }

  /** Resolves a path that is written in this contract. */
  resolve(written: unknown): string | undefined {
    const own = pathOfUri(this.uri);
    return own && typeof written === 'string' ? resolve(dirname(own), written.replaceAll('\\', '/')) : undefined;
  }

  /** The contract's base contracts, nearest first. For an invalid contract, the bases that could be read. */
  readonly bases = lazy((): readonly Base[] => {
    if (this.contract || this.referencedSources.size === 0) return this.contract?.bases ?? [];
    const bases: Base[] = [];
    let [path, yaml] = [pathOfUri(this.uri)!, this.yaml()];
    for (let written; typeof (written = yaml.get('extends')) === 'string';) {
      path = resolve(dirname(path), written.replaceAll('\\', '/'));
      const source = this.referencedSources.get(path);
      if (source === undefined || source.length > MAX_LENGTH || bases.some((base) => base.path === path)) break;
      bases.push({ path, name: written, source });
      yaml = parseYaml(source);
    }
    return bases;
  });

  get link(): ContractLink {
    return { uri: this.uri, name: locationOfContract(keyOfUri(this.uri)).name };
  }

  /** Undefined if the contract is invalid or not on disk. */
  get file(): ContractFile | undefined {
    const owner = this.owner();
    return owner && this.contract && { ...owner, contract: this.contract };
  }

  /** Returns `file`, or throws a `UserError` that says why there is none. */
  requireFile(): ContractFile {
    const { file, problems, link } = this;
    if (file) return file;
    throw new UserError(
      problems[0] ? `The contract "${link.name}" is invalid. ${problems[0].message}` : 'Save the contract first.',
    );
  }

  /**
   * The contract's location and globs. An invalid contract has these too, so that its pages can be reported as
   * unchecked.
   */
  readonly owner = lazy((): FixtureOwner | undefined => {
    const path = pathOfUri(this.uri);
    if (!path) return undefined;
    return {
      ...locationOfContract(path),
      contract: this.contract ?? { config: { fixtures: this.writtenGlobs(), input: this.writtenInput() } },
    };
  });

  /**
   * Returns where a rule is written, in this file or in a base contract. Returns undefined for a default that is not
   * written anywhere.
   */
  locationOf(rule: string): Location | undefined {
    const found = attempt(() => locateInLayers(this.layers(), parsePath(rule)));
    return found?.isExact ? this.locationIn(found.layer.base?.path, found.range) : undefined;
  }

  /** Returns where a problem must be fixed, which may be in a base contract. */
  locationOfProblem({ range, inBase }: Problem): Location {
    return this.locationIn(inBase?.path, inBase?.range ?? range);
  }

  private locationIn(base: string | undefined, range: Range): Location {
    const uri = base ? uriOf(base) : this.uri;
    const text = base ? TextDocument.create(uri, LANGUAGE_ID, 0, this.referencedSources.get(base)!) : this.text;
    return { uri, range: rangeIn(text, range) };
  }

  get basis(): EditBasis {
    return { uri: this.uri, source: this.source };
  }

  editOf(edits: readonly Edit[]): WorkspaceEdit {
    return {
      changes: { [this.uri]: edits.map(({ range, text }) => ({ range: rangeIn(this.text, range), newText: text })) },
    };
  }

  private writtenInput(): { format: InputFormat } | undefined {
    // Merging the layers throws if an alias is broken.
    const { node } = attempt(() => locateInLayers(this.layers(), ['input', 'format'])) ?? {};
    const isFormat = ({ path }: Entry): boolean => path[1] === 'format';
    const written: unknown = isScalar(node)
      ? node.value
      : this.sectionNamed('input')?.children.find(isFormat)?.node?.toJSON();
    const format = FORMAT_NAMES.find((name) => name === written);
    return format && { format };
  }

  private writtenGlobs(): string[] | undefined {
    const section = this.sectionNamed('fixtures');
    const globs = [section ?? [], section?.children ?? []].flat().flatMap((entry) => {
      // YAML parses an unquoted `*.html` as an alias.
      const glob = isAlias(entry.node) ? `*${entry.node.source}` : stringOf(entry);
      return glob?.trim() || [];
    });
    return globs.length > 0 ? globs : undefined;
  }

  /** Finds a top-level entry in an invalid contract, even if its key is misspelt. */
  private sectionNamed(key: string): Entry | undefined {
    const yaml = this.yaml();
    // An unclosed quote or bracket swallows the keys below it, so after a syntax error each top-level key is parsed
    // separately.
    const sections = yaml.errors[0] ? this.source.split(/^(?=['"]?\w+['"]? *:)/m, MAX_SECTIONS).map(parseYaml) : [];
    const entries = [...sections, yaml].flatMap(entryTree);
    const nameOf = ({ path }: Entry): string => String(path[0]);
    const unknown = entries.filter((entry) => schemasAt(entry.path).length === 0);
    return entries.find((entry) => nameOf(entry) === key) ?? nearest(key, unknown, nameOf);
  }
}

/**
 * A cached contract. `referenceStamps` has the stamp of each file that the contract refers to, from when that file was
 * read.
 */
interface CachedContract {
  text: ContractText;
  referenceStamps: Map<string, string>;
}

export class Contracts {
  private readonly cache = new Cache<CachedContract>(CACHE_CAPACITY, ({ text }) => text.source.length + ENTRY_WEIGHT);

  constructor(private readonly documents: Documents) {}

  at(uri: string): ContractText {
    const open = this.documents.at(uri);
    if (open) return this.load(open.uri, true).text;
    const saved = this.load(uri, false);
    return (saved.referenceStamps.size > 0 ? this.load(uri, true) : saved).text;
  }

  saved(uri: string): ContractText {
    return this.load(uri, false).text;
  }

  claiming(page: string): ContractText[] {
    const pagePath = pathOfUri(page);
    if (!pagePath) return [];
    const first = firstPageOf(pagePath);
    if (first) return this.claiming(uriOf(first)).flatMap((root) => this.contractOfRecordedPage(pagePath, root));
    return this.candidatesFor(pagePath).filter(
      (contract) =>
        this.isClaimedBy(contract, pagePath) && (isContractPath(keyOfUri(contract.uri)) || !this.isOnlyBase(contract)),
    );
  }

  /** Returns the contracts that extend a file or link to it. */
  referringTo(uri: string): ContractText[] {
    const path = pathOfUri(uri);
    return path
      ? this.candidatesFor(path).filter(({ referencedSources: named }) =>
          [...named.keys()].some((each) => isSamePath(each, path)),
        )
      : [];
  }

  /** Returns the pages that were recorded for a contract by any contract in the workspace that links to it. */
  recordedPagesOf({ file, uri }: ContractText): string[] {
    const followers = this.referringTo(uri).map((follower) => keyOfUri(follower.uri));
    return file ? recordedPagesOf(file, followers) : [];
  }

  /** Returns the contracts that extend a file, directly or indirectly. They may be invalid. */
  extending({ uri }: ContractText): ContractText[] {
    return this.referringTo(uri).filter((derived) =>
      derived.bases().some(({ path }) => isSamePath(path, keyOfUri(uri))),
    );
  }

  /**
   * True for a base contract that is not named like a contract, or has no fixtures. Such a base need not be valid by
   * itself.
   */
  isOnlyBase(contract: ContractText): boolean {
    if (this.extending(contract).length === 0) return false;
    return !isContractPath(keyOfUri(contract.uri)) || fixturesOf(contract.owner()!).length === 0;
  }

  /**
   * Returns the contracts in which a file's rules take effect: the file itself, or if it is only a base contract, the
   * contracts that extend it.
   */
  effectiveContractsOf(contract: ContractText): ContractText[] {
    if (!this.isOnlyBase(contract)) return [contract];
    return this.extending(contract).filter((derived) => !this.isOnlyBase(derived));
  }

  /**
   * Returns the workspace's contracts, the open contracts, and the contracts in the file's folder and its parent. The
   * file may be outside the workspace, or the client may not report new files.
   */
  private candidatesFor(file: string): ContractText[] {
    const nearby = [dirname(file), dirname(dirname(file))].flatMap(contractsIn);
    const open = this.documents.contracts().flatMap(({ path }) => path ?? []);
    const uris = [...new Set([...this.documents.state.contractPaths, ...nearby, ...open])].toSorted().map(uriOf);
    // VS Code keeps a deleted file's document open for minutes after its tab has closed.
    return uris.filter((uri) => !isGone(uri)).map((uri) => this.at(uri));
  }

  /** The globs of an invalid contract may be unreadable, so its saved text and its expectations are checked too. */
  private isClaimedBy(contract: ContractText, page: string): boolean {
    const owner = contract.owner()!;
    if (claims(owner, page)) return true;
    if (contract.contract) return false;
    const isTested = isBelow(owner.folder, page) && existsSync(expectationPath(owner, page));
    return isTested || claims(this.saved(contract.uri).owner()!, page);
  }

  /**
   * Returns the contract for a recorded page, or none if the recording is damaged. The run's first page reports the
   * damage.
   */
  private contractOfRecordedPage(page: string, root: ContractText): ContractText | [] {
    try {
      return root.file ? this.at(uriOf(contractOfPage(root.file, page).path)) : root;
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  }

  private load(uri: string, usesOpenDocuments: boolean): CachedContract {
    const openAt = (key: string): OpenDocument | undefined => (usesOpenDocuments ? this.documents.at(key) : undefined);
    const stampAt = (key: string): string => String(openAt(key)?.revision ?? stampOf(keyOfUri(key)));
    const read = (key: string): string => openAt(key)?.text.getText() ?? readContractSource(keyOfUri(key));
    const key = `${usesOpenDocuments ? uri : keyOfUri(uri)}\n`;
    const get = (): CachedContract =>
      this.cache.get(key, stampAt(uri), () => {
        const referenceStamps = new Map<string, string>();
        const readReferenced = (path: string): string => {
          referenceStamps.set(uriOf(path), stampAt(uriOf(path)));
          return read(uriOf(path));
        };
        return { text: new ContractText(uri, () => read(uri), readReferenced), referenceStamps };
      });
    const loaded = get();
    if ([...loaded.referenceStamps].every(([other, stamp]) => stampAt(other) === stamp)) return loaded;
    this.cache.forget(key);
    return get();
  }
}
