import { expect, test } from 'vitest';
import { fieldsJson, preview } from '../../../server/page/preview';
import { pickMatches, teach } from '../../../server/page/teach';
import type { Files } from '../../support/workspace';
import { editorOn } from '../editor';
import { CONTRACT, PAGE } from '../../support/session';

const HUGE = '<li><b>Huge</b> <i>Gold</i></li>';
const PLANS = `<h1>Plans</h1><ul><li><b>Small</b> <i>Tin</i></li><li><b>Large</b> <i>Iron</i></li>${HUGE}</ul>`;

/** Simulates a click on the first `<b>`, and for a second field a click on the first `<i>`. */
function clicked(files: Files) {
  const e = editorOn({ [PAGE]: PLANS, ...files });
  const uri = e.uri(PAGE);
  const { nodes } = preview(e.workspace, { uri, page: {} }).page.drawing;
  const idsOf = (tag: string) => nodes.filter(({ name }) => name === tag).map(({ id }) => id);
  const pick = (name: string, tag: string) => ({ name, examples: [idsOf(tag)[0]], removed: [], wider: 0 });
  const lesson = { picks: [pick('name', 'b'), pick('metal', 'i')], listName: 'plans' };
  return { e, idsOf, params: { uri, lesson } };
}

test('a click stands for the elements like it', () => {
  const { e, idsOf, params } = clicked({});
  expect(pickMatches(e.workspace, params)).toMatchObject({
    picks: [{ matches: idsOf('b') }, { matches: idsOf('i') }],
    list: { name: 'plans', isNew: true },
  });
});

test('the new list is an edit of the contract, and is tried on the other fixtures', () => {
  const { e, params } = clicked({ [CONTRACT]: 'version: 1\n', 'news/b.html': PLANS.replace(HUGE, '') });
  const { change, notes } = teach(e.workspace, params);
  expect(notes).toContainEqual({ tone: 'good', text: 'b.html: 2 records' });
  e.open(CONTRACT, e.applied(change.edit));
  expect(JSON.parse(fieldsJson(e.workspace, params)).plans).toEqual([
    { name: 'Small', metal: 'Tin' },
    { name: 'Large', metal: 'Iron' },
    { name: 'Huge', metal: 'Gold' },
  ]);
});

test('a value that another fixture lacks fails there, with the button that allows it', () => {
  const { e, params } = clicked({ [CONTRACT]: 'version: 1\n', 'news/b.html': '<h1>Plans</h1><p>None</p>' });
  const notesWith = (isOptional: boolean) =>
    teach(e.workspace, { ...params, lesson: { picks: [{ ...params.lesson.picks[0], isAlone: true, isOptional }] } })
      .notes;
  expect(notesWith(false)).toContainEqual({
    tone: 'bad',
    text: expect.stringMatching(/^b\.html: name: .* press Optional\.$/),
  });
  expect(notesWith(true)).toContainEqual({ tone: 'good', text: 'b.html: name is null' });
});

test('an invalid contract is taught nothing', () => {
  const { e, params } = clicked({ [CONTRACT]: 'version: 2' });
  expect(() => teach(e.workspace, params)).toThrow('The contract "news" is invalid. Correct it first.');
});
