import { describe, expect, test } from 'vitest';
import { compareValues } from '../../../core/types/types';
import { CASES, outcomeOf, read } from './cases';
import { writtenDates, writtenPrices } from './written';

describe.each(Object.keys(CASES))('%s', (type) => {
  test.each(CASES[type]!)('%j gives %j with %j', (text, outcome, keys) => {
    expect(outcomeOf(type, text, keys)).toEqual(outcome);
  });
});

test.each([
  ['number', '£5', { unit: 'EUR' }, 'Its currency is "£", not EUR.'],
  ['number', '50p', {}, 'declare it as the only "unit"'],
  [
    'datetime',
    '2026-07-14 18:00',
    { timeZone: 'BST' },
    'stands for Asia/Dhaka. Use an IANA name such as Europe/London.',
  ],
  ['datetime', '2026-07-14 18:00', { timeZone: 'EST' }, 'Use America/New_York'],
  ['datetime', '2026-07-14 18:00', { timeZone: '+01:00' }, 'Europe/Berlin, or Etc/GMT-1'],
  ['datetime', '14 July 2026 18:00 IST', {}, 'Asia/Kolkata or Europe/Dublin or Asia/Jerusalem'],
  ['datetime', '14 July 2026 9.00-10.00', {}, 'range of times'],
  ['date', '1415-10-25', {}, 'locale: en-u-ca-gregory'],
  ['date', '13 اسفند 1404', { locale: 'fa', format: 'd MMMM yyyy' }, 'another calendar'],
])('the advice for the %s %j with %j', (type, text, keys, advice) => {
  const reading = read(type, text, keys);
  expect('advice' in reading ? reading.advice : reading.warning?.data.advice).toContain(advice);
});

test.each([
  ['prices', writtenPrices],
  ['dates', writtenDates],
])('the %s that Intl writes are read rightly or refused', (_, written) => {
  const samples = written();
  const readings = samples.map((sample) => ({ ...sample, ...read(sample.type, sample.text, sample.keys) }));
  const values = readings.filter((reading) => 'value' in reading);
  expect(values.filter(({ value, meant }) => value !== meant)).toEqual([]);
  expect(values.length / samples.length).toBeGreaterThan(0.5);
});

test('versions order numerically, pre-releases first', () => {
  const ordered = '0.9 1.2-alpha 1.2-beta.2 1.2rc9 1.2rc10 v1.2 1.2.0.0.1 1.9.2 1.10.0 2'.split(' ');
  expect(ordered.toReversed().toSorted((a, b) => compareValues(a, b, { name: 'version' }))).toEqual(ordered);
  expect(compareValues('1.2', '1.2.0+7', { name: 'version' })).toBe(0);
  expect(compareValues('1.2w', '1.2x', { name: 'version' })).toBe(-1);
});
