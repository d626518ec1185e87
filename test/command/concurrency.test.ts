// Tests that jobs run concurrently, while their output and hooks stay in order.
import { setImmediate as settled } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { workAhead } from '../../job/work-ahead';
import { htmlContract } from '../support/command';
import { serve, site } from '../support/site';
import { workspace } from '../support/workspace';
import { job, jsonLines } from './jobs';
import { casesUpTo } from '../support/tribunal';

test('jobs whose sites answer last to first are printed and announced first to last', async () => {
  const names = ['a', 'b', 'c', 'd'];
  let text = 'One';
  const waiting = new Map<string, () => void>();
  // No site responds until every site has received its request.
  const contractOf = async (name: string) => {
    const { url } = await site((request, response) => {
      if (waiting.set(name, () => serve(text)(request, response)).size < names.length) return;
      for (const each of names.toReversed()) waiting.get(each)!();
      waiting.clear();
    });
    return [`${name}.extract.yaml`, `version: 1\nurl: ${url}`];
  };
  const files = Object.fromEntries(await Promise.all(names.map(contractOf)));
  const { root, read } = workspace(files);
  const hook = 'mkdir busy && cat >> told && rmdir busy';
  const night = () => htmlContract(root, ['run', '--state', 'state', '--json', '--on-change', hook]);
  await night();
  text = 'Two';
  const { code, stdout } = await night();
  const orders = [stdout, read('told')].map((lines) => jsonLines(lines).map(({ contract }) => contract));
  expect([code, orders]).toEqual([0, [Object.keys(files), Object.keys(files)]]);
});

test('a check that starts ahead of its turn reads only the new details under "once"', async () => {
  const j = await job((contract) => contract.replace('follow: link', 'follow: link, once: true'));
  await j.run();
  j.register.cases = casesUpTo(8);
  j.asked();
  expect((await j.run()).code).toBe(0);
  expect(j.asked().filter((path) => path.startsWith('/cases/'))).toEqual(['/cases/26-108']);
});

test.each([
  ['one at a time', { concurrency: 1 }, 1],
  ['up to 16 ahead for each further place', { concurrency: 3 }, 33],
  ['until the waiting outcomes are too heavy', { concurrency: 2, weightOf: () => 4 }, 4],
])('while the first item is slow, work goes on %s', async (_, options, expected) => {
  const items = [...Array(100).keys()];
  let started = 0;
  let finishFirst = () => {};
  const outcomes = workAhead(items, {
    work: (item) => (
      started++,
      item > 0 ? Promise.resolve(item) : new Promise((done) => (finishFirst = () => done(0)))
    ),
    canStart: () => true,
    weightOf: () => 0,
    maxWeight: 10,
    ...options,
  });
  const taken: unknown[] = [];
  for (const [item, outcome] of outcomes) {
    if (item === 0) {
      await settled();
      expect(started).toBe(expected);
      finishFirst();
    }
    taken.push(await outcome);
  }
  expect(taken).toEqual(items);
});

test('an item that cannot start lets later ones pass, and an error waits for its turn', async () => {
  const started: string[] = [];
  const outcomes = workAhead(['a1', 'a2', 'b1', 'c1'], {
    concurrency: 2,
    async work(item) {
      started.push(item);
      if (item === 'b1') throw new Error('No b');
      return item;
    },
    canStart: (item, running) => !running.some((other) => other[0] === item[0]),
    weightOf: () => 0,
    maxWeight: 0,
  });
  const taken: string[] = [];
  for (const [, outcome] of outcomes) taken.push(await outcome.catch(({ message }) => message));
  expect([started.slice(0, 2), taken]).toEqual([
    ['a1', 'b1'],
    ['a1', 'a2', 'No b', 'c1'],
  ]);
});
