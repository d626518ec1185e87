import { expect, test } from 'vitest';
import { groupOf, likenessOf, markupFeaturesOf } from '../../../assist/infer/likeness';
import { checkedPageOf, indexOfPage } from '../../../assist/pages';
import { selectAll } from '../../../core/select/select';
import { contractOf, pageOf } from '../support';

const contract = contractOf('');
const index = indexOfPage(
  checkedPageOf(
    pageOf(`<div class=jobs><div class=job><h3>aa</h3><p class=place>bb</p></div>
      <div class="lead job"><h3>cc</h3></div></div><aside><div class=tip><p class=place>dd</p></div></aside>`),
    contract,
  ),
  contract,
);
const all = (selector: string) => selectAll(index.page.document, selector, 'test');

test('elements with similar content are similar', () => {
  const [job, lead, tip] = all('.job, .tip');
  expect([job, lead].map((other) => likenessOf(job!, other!, 'inside'))).toEqual([1, 0.5]);
  expect(likenessOf(lead!, tip!, 'inside')).toBe(0);
  expect(groupOf(index, job!)).toEqual([job, lead]);
});

test('elements in similar positions are similar', () => {
  const [first, second, place] = [...all('h3'), ...all('.tip p')];
  expect(likenessOf(first!, second!, 'around')).toBeGreaterThan(likenessOf(first!, place!, 'around'));
  expect(likenessOf(first!, first!, 'around')).toBe(1);
});

test('a feature weighs more the fewer other elements have it', () => {
  const { stems, tags } = markupFeaturesOf(index, all('.job .place'));
  expect([Object.fromEntries(stems), Object.fromEntries(tags)]).toEqual([{ place: 0.5, job: 1 / 3 }, { p: 0.5 }]);
});
