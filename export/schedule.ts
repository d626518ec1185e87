// Generates the GitHub workflow and the cron line that run a folder's jobs. A test keeps the manual's examples equal to
// them.
import { posix } from 'node:path';
import { UserError } from '../core/errors';
import { RUNTIME_NAME } from './runtime';

export interface Schedule {
  /** The five fields of a cron expression. */
  times: string;
  /** The runtime's folder: an absolute path for cron, or a path from the repository's root for a workflow. */
  folder: string;
  /** The state folder, relative to `folder`. */
  state: string;
  /** The environment variables that the contracts use as `${NAME}`. */
  variables: string[];
}

const PLAIN_PATH = /^[\w./][\w./-]*$/;

export function crontabOf(schedule: Schedule, node = 'node'): string {
  const { times, folder, state, variables } = schedule;
  rejectMatchingPaths([folder, state, node], /\p{Cc}/u, 'A cron line cannot hold a path with a control character.');
  const command = `cd ${shellQuote(folder)} && ${shellQuote(node)} ${runArguments(schedule)} --quiet`;
  return [
    '# cron mails what the jobs print. To choose the address, put a line such as MAILTO=me@example.org first.',
    ...variables.map((name) => `# Put a line ${name}=VALUE first, in the crontab and not in this file.`),
    // cron ends the command at an unescaped %. The backslash goes outside the quotes, since some crons pass it to the
    // shell.
    `${times} ${command.replaceAll('%', "'\\%'")}`,
    '',
  ].join('\n');
}

export function workflowOf(schedule: Schedule, runsTests = true): string {
  const { times, folder, variables } = schedule;
  const state = withoutLeadingDash(schedule.state);
  rejectMatchingPaths(
    [folder, state],
    /\p{Cc}|\$\{\{/u,
    'A workflow cannot hold a path with a control character or "${{".',
  );
  const quotedState = shellQuote(state);
  // Actions treat paths as globs relative to the repository's root, so glob characters must be escaped.
  const pathBelowState = (name: string): string =>
    yamlQuote(
      posix
        .join(folder, state, name)
        .replace(/[*?[]|^[!#~]/g, '[$&]')
        .replace(/^\[!]/, './!'),
    );
  const defaults = folder === '.' ? '' : `defaults:\n  run:\n    working-directory: ${JSON.stringify(folder)}\n`;
  const tests = runsTests ? `      - run: node ${RUNTIME_NAME} test\n` : '';
  const secrets = variables.map((name) => `          ${name}: \${{ secrets.${name} }}\n`).join('');
  return `name: Watch
on:
  schedule: [{ cron: '${times}' }]
  workflow_dispatch:
permissions:
  contents: write
  issues: write
concurrency: watch
${defaults}jobs:
  watch:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: \${{ github.ref }} # with the baselines of a run that this one waited for
      - uses: actions/cache/restore@v5
        with:
          path: ${pathBelowState('.cache')}
          key: watch-\${{ github.run_id }}-\${{ github.run_attempt }}
          restore-keys: watch-
${tests}      - run: |
          # shellcheck disable=SC2016
          post='
            set -e
            jq -ce "(.reportParts // [.report])[]" > parts.jsonl
            while read -r part <&3; do
              printf %s "$part" | jq -er . > issue.md
              gh issue create --title "$title" --body-file issue.md
            done 3< parts.jsonl
          '
          node ${runArguments(schedule)} --format markdown \\
            --on-change "title='A page has changed'; $post" \\
            --on-failure "title='A job fails'; $post" \\
            --on-recovery "title='A job passes again'; $post" >> "$GITHUB_STEP_SUMMARY"
        env:
${secrets}          GH_TOKEN: \${{ github.token }}
      # Also after a failure, as the other contracts have announced their changes.
      - if: always()
        run: |
          mkdir -p ${quotedState}
          git add -- ${quotedState} ${shellQuote(`:!${state}/failed`)}
          git diff --cached --name-only${folder === '.' ? '' : ' --relative'} --no-renames -z > changed.list
          if [ -s changed.list ]; then message='Update the state'
          elif [ -z "$(git log -1 --since='30 days ago')" ]; then message='Keep the schedule on'
          else exit 0; fi
          for _ in 1 2 3 4 5; do
            git -c user.name=job -c user.email=job@example.org commit --allow-empty -m "$message"
            git push && exit 0
            # Someone has pushed meanwhile: put this run's files on top of that.
            git fetch origin "$(git branch --show-current)"
            git reset -q FETCH_HEAD
            git update-index --add --remove -z --stdin < changed.list
          done
          exit 1
      - if: always()
        uses: actions/cache/save@v5
        with:
          path: ${pathBelowState('.cache')}
          key: watch-\${{ github.run_id }}-\${{ github.run_attempt }}
      - if: failure()
        uses: actions/upload-artifact@v7
        with: { name: failed-pages, path: ${pathBelowState('failed')}, if-no-files-found: ignore }
`;
}

function runArguments({ state, variables }: Schedule): string {
  const options = ['--state', shellQuote(withoutLeadingDash(state)), ...variables.flatMap((name) => ['--env', name])];
  return [RUNTIME_NAME, 'run', ...options].join(' ');
}

function rejectMatchingPaths(paths: string[], pattern: RegExp, message: string): void {
  if (paths.some((path) => pattern.test(path))) throw new UserError(`${message} Rename the folder.`);
}

function withoutLeadingDash(path: string): string {
  return /^[-:]/.test(path) ? `./${path}` : path;
}

function shellQuote(text: string): string {
  return PLAIN_PATH.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function yamlQuote(path: string): string {
  return PLAIN_PATH.test(path) ? path : JSON.stringify(path);
}
