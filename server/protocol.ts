// What the server offers beyond standard LSP. The only file that the client imports.
import type { CodeAction, FileRename, Location, Position, Range, WorkspaceEdit } from 'vscode-languageserver';
import type { FieldPick, Lesson } from '../assist/teach/lesson';

export type { CodeAction, Lesson, FieldPick, Location, Range, WorkspaceEdit };

export const LANGUAGE = 'html-contract';
export const SECTION = 'htmlContract';

export interface InitializationOptions {
  /** The client has the `htmlContract.*` commands, so lenses and actions may name them. */
  hasCommands?: boolean;
}

export interface PageParams {
  uri: string;
  /** Which contract to use, where several claim the page. By default, the first. */
  contract?: string;
}

export type PageAndContract = Required<PageParams>;

export interface ContractLink {
  uri: string;
  name: string;
}

export interface Verdict {
  /** Absent under the defaults. */
  contract?: ContractLink;
  /** A result's status, or `unchecked` under an invalid contract. */
  status: string;
  passes: boolean;
  expectation: 'none' | 'met' | 'differs';
}

export interface PreviewFinding {
  code: string;
  severity: 'error' | 'warning' | 'information';
  message: string;
  range: Range;
  rule?: { name: string; location: Location };
  /** Set if it is about a page that this one leads to. */
  elsewhere?: Location;
}

export interface PreviewLine {
  text: string;
  range: Range;
  /** The line's number in the extracted text. A skipped region has `skippedBy` instead. */
  number?: number;
  skippedBy?: string;
}

export interface FieldView {
  name: string;
  /** The page that its ranges are in, if that is one that the previewed page leads to. */
  uri?: string;
  state: 'ok' | 'empty' | 'absent' | 'missing' | 'failed';
  message?: string;
  range?: Range;
  /** A `default` has no range. A value with a `problem` is why the field or its list fails. */
  values: { text: string; range?: Range; problem?: string }[];
  /** A template's parts, or an expression's inputs. */
  parts?: FieldView[];
  /** Only for a group that is there. */
  group?: FieldView[];
  /** Only for a list. `total` also counts the records that are not shown. */
  list?: { columns: string[]; records: RecordView[]; total: number };
}

export interface RecordView {
  uri?: string;
  range: Range;
  fields: FieldView[];
}

export interface Preview {
  verdict: Verdict;
  isClaimed: boolean;
  /** Those that claim the page, or else all that could be tried on it. */
  contracts: ContractLink[];
  parser?: { name: string; reason: string };
  encoding?: string;
  findings: PreviewFinding[];
  lines: PreviewLine[];
  /** Also counts the lines that are not shown. */
  lineCount: number;
  fields: FieldView[];
  /** Only if it was asked for, and the page could be parsed. */
  page?: PageView;
}

/** Places in the page that share a name and a colour. */
export interface Mark {
  name: string;
  ranges: Range[];
}

export interface PageView {
  /** Changes with the page's tree. */
  key: string;
  /** Left out if the client has drawn this `key` already. */
  drawing?: Drawing;
  fields: Mark[];
  records: Range[];
  skipped: Range[];
  /** Where the content starts, below the menus. The later ones are for when it is hidden. */
  starts: Range[];
}

/** In a drawing, `asset:3` is the address of the fourth of its `files`. */
export const ASSET_SCHEME = 'asset:';

/** A page as plain data, with nothing in it that runs, loads or leads anywhere. */
export interface Drawing {
  /** In the page's order, each after its parent. */
  nodes: (DrawnElement | (DrawnNode & { text: string }))[];
  /** With the `host` of each that is in a shadow root. Absent for XML and CSV, which are drawn in the editor's colours. */
  styles?: { css: string; host?: number }[];
  files: DrawnFile[];
  /** The page has a folder of assets. */
  hasAssets: boolean;
  /** It names a style sheet that is not saved. */
  lacksSheets: boolean;
  /** Set if it has none but names some: the host of its own address, from which they can be downloaded. */
  downloadFrom?: string;
  /** The page has more than is drawn. */
  isCut: boolean;
}

/** An image or a font. */
export interface DrawnFile {
  /** Empty where its bytes tell. */
  type: string;
  base64: string;
}

export interface DrawnNode {
  parent: number;
  /** For a child of a shadow root, or of its host, whose `parent` is then a slot. */
  shadow?: { host: number; isInRoot: boolean };
}

export interface DrawnElement extends DrawnNode {
  /** Its index among the page's elements. */
  id: number;
  /** What the page calls it. */
  name: string;
  /** What to draw. Absent for a script and the like. */
  tag?: string;
  /** What plain styles draw in its place. */
  plainTag?: string;
  isSvg?: boolean;
  attributes?: [name: string, value: string][];
  /** For an image or a control, which as a `span` is drawn as a box. */
  label?: string;
  /** A `Range` in short, as a page has thousands. */
  range: [line: number, character: number, endLine: number, endCharacter: number];
}

/** What the clicks of a lesson stand for. */
export interface Alike {
  picks: { name: string; matches: number[]; wider: number; attr: string; attributes: string[] }[];
  list?: { name: string; isNew: boolean };
  /** If true, relative links were picked, and only the user knows the page's address. */
  needsUrl: boolean;
}

/** The file's text that an edit applies to. */
export interface Basis {
  uri: string;
  source: string;
}

export interface Note {
  tone: 'good' | 'bad' | 'neutral';
  text: string;
}

interface ContractEdit {
  basis: Basis;
  edit: WorkspaceEdit;
}

/** What a lesson would add to the contract, and how that does on the page and the other fixtures. */
export interface Taught {
  rule: string;
  fields: FieldView[];
  notes: Note[];
  /** Absent without a contract. */
  change?: ContractEdit;
}

/** A place in the extracted text. Lines count from 1, as the preview shows them. */
export interface TextPosition {
  number: number;
  offset: number;
}

export interface ContractTests extends ContractLink {
  /** Why the contract is invalid. */
  problem?: string;
  fixtures: FixtureTest[];
  /** It has no fixtures, and needs none: it is tested through a contract that extends it or leads to it. */
  isReplayed?: boolean;
}

export interface FixtureTest {
  uri: string;
  name: string;
  /** Changes with the contracts, the pages and the expectation. */
  stamp: string;
  /** The expectation, if the page is gone. */
  leftBehind?: string;
}

/** What has to follow a rename. The rewrites come first. */
export interface FollowUp {
  rewrites: (Basis & { text: string })[];
  moves: FileRename[];
  warnings: string[];
}

export interface TestResult {
  state: 'passed' | 'failed' | 'unrecorded' | 'broken';
  message: string;
  expected?: string;
  actual?: string;
}

export interface Accepted {
  /** The file that was written. */
  expectation: string;
  /** False if it records a failure. */
  passes: boolean;
}

export interface PlannedFile {
  uri: string;
  replaces: boolean;
  /** The new content of a text file that is replaced, to show the difference. */
  text?: string;
}

/** Files that the server is ready to write, once the client has asked the user what it has to. */
export interface FilePlan {
  id: number;
  files: PlannedFile[];
  /** The file to show afterwards. */
  show?: string;
  /** What to tell the user afterwards. */
  summary: string;
  /** The downloaded page needs a browser. */
  isShell?: boolean;
  /** Set if the plan adds a fixture that holds private data. */
  privacy?: PageAndContract & { warning: string };
}

/** Where a new fixture goes, and how it is tested. */
export interface Destination {
  /** Without one, a starter contract is made in `folder`. */
  contract?: string;
  folder?: string;
  runner: 'node' | 'vitest' | 'jest';
  sanitize?: boolean;
}

export interface ReportItem {
  tone: Note['tone'];
  title: string;
  detail?: string;
  /** Shown in a fixed-width font; a diff's lines are coloured. */
  code?: string;
  location?: Location;
  fix?: { title: string; edit: WorkspaceEdit };
  /** What the fix would read, to show in the Page tab. */
  spotlight?: Spotlight;
}

export interface Spotlight {
  title: string;
  marks: Mark[];
}

export interface Report {
  title: string;
  summary: string;
  /** The label of the button for what the report leads to. */
  action?: string;
  sections: { heading: string; isFolded?: boolean; items: ReportItem[] }[];
  basis?: Basis;
  /** The page that its spotlights are in. */
  page?: PageAndContract;
}

export type ExportTarget = 'runtime' | 'python' | 'types' | 'wrapper';

export interface TaskProgress {
  done: number;
  total: number;
}

/** A long task reports `TaskProgress` through `$/progress` under this token, and stops at once when cancelled. */
export interface ProgressParams {
  progressToken?: string;
}

export interface Requests {
  'htmlContract/verdicts'(params: PageParams): Verdict[];
  'htmlContract/claims'(params: { uri: string }): ContractLink[];
  /** Whether a contract names this file, as its base or in another way. */
  'htmlContract/isNamed'(params: { uri: string }): boolean;
  'htmlContract/preview'(params: PageParams & { showSkipped?: boolean; page?: { drawn?: string } }): Preview | null;
  'htmlContract/alike'(params: PageParams & { lesson: Lesson }): Alike;
  'htmlContract/teach'(params: PageParams & { lesson: Lesson }): Taught;
  'htmlContract/learn'(params: PageAndContract & { values: string } & ProgressParams): {
    notes: Note[];
    change?: ContractEdit;
  };
  'htmlContract/fieldsJson'(params: PageParams): string;
  'htmlContract/proposals'(
    params: PageParams & ({ range: Range } | { from: TextPosition; to: TextPosition }),
  ): CodeAction[];
  'htmlContract/matches'(params: { uri: string; position: Position; pages: string[] }): Location[];
  'htmlContract/tests'(params: object): ContractTests[];
  'htmlContract/runFixture'(params: PageAndContract): TestResult;
  'htmlContract/acceptFixture'(params: PageAndContract): Accepted;
  'htmlContract/planContract'(params: { uri: string; folder: string; forFields?: boolean }): FilePlan;
  'htmlContract/planTest'(params: { uri: string } & Destination): FilePlan;
  'htmlContract/variables'(params: { contract: string }): string[];
  'htmlContract/jobs'(params: { contract: string }): string[];
  /** Without `url`, the contract's own. */
  'htmlContract/planDownload'(
    /** Without `browser`, an application shell gives an empty plan with `isShell`, so that the user can choose. */
    params: { url?: string; job?: string; env?: Record<string, string>; browser?: boolean } & Destination &
      ProgressParams,
  ): FilePlan;
  'htmlContract/planAssets'(params: PageParams & ProgressParams): FilePlan;
  'htmlContract/planExport'(params: { contract: string; target: ExportTarget; textOnly?: boolean }): FilePlan;
  'htmlContract/planAgain'(params: { id: number }): FilePlan;
  'htmlContract/followRenames'(params: { files: FileRename[] }): FollowUp;
  'htmlContract/applyPlan'(params: { id: number }): null;
  'htmlContract/explain'(params: PageAndContract & ProgressParams): Report;
  'htmlContract/audit'(params: { contract: string } & ProgressParams): Report;
  'htmlContract/shrink'(params: PageAndContract & Destination & ProgressParams): FilePlan & { report: Report };
}

export type ParamsOf<Method extends keyof Requests> = Parameters<Requests[Method]>[0];
export type ResultOf<Method extends keyof Requests> = ReturnType<Requests[Method]>;

/**
 * From the client, with `PageParams` or `{}`: the page in the preview. If no contract claims it, it is analysed under the
 * one that is named, or else the defaults.
 */
export const PREVIEWING = 'htmlContract/previewing';
/** From the server: a contract, setting or file has changed, so answers about any page may be stale. */
export const CHANGED = 'htmlContract/changed';

export interface Changed {
  /** The files that changed on disk. Empty after an unsaved edit or a new setting. */
  files: string[];
}
