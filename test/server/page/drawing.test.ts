import { expect, test } from 'vitest';
import { preview } from '../../../server/page/preview';
import { editorOn } from '../editor';
import { PAGE } from '../../support/session';

test('the drawing holds nothing that runs, loads or leads anywhere, and is sent once', () => {
  const e = editorOn({
    [PAGE]:
      '<style media=print>p{}</style><a href=/x onclick=go() class=c data-drawn-lit>Go</a><img src=x alt=Cat><script>go()</script><form action=/f>F</form>',
  });
  const ask = (drawn?: string) => preview(e.workspace, { uri: e.uri(PAGE), page: { drawn } }).page;
  const { key, drawing } = ask();
  expect(drawing.styles).toEqual([{ css: '@media print {p{}}' }]);
  expect(drawing.nodes.slice(3).map(({ text, tag, attributes, label }) => text ?? [tag, label ?? attributes])).toEqual([
    [
      'a',
      [
        ['class', 'c'],
        ['data-drawn-href', '/x'],
      ],
    ],
    'Go',
    ['span', 'image: Cat'],
    [undefined, undefined],
    ['form', []],
    'F',
  ]);
  expect(ask(key).drawing).toBeUndefined();
});

test('a shadow root is drawn in its host, with styles that do not reach the page', () => {
  const e = editorOn({
    [PAGE]:
      '<style>b{}</style><x-y>one<template shadowrootmode=open><style>p{}</style>two<slot></slot></template></x-y>',
  });
  const { drawing } = preview(e.workspace, { uri: e.uri(PAGE), page: {} }).page;
  const host = drawing.nodes.find(({ name }) => name === 'x-y').id;
  expect(drawing.styles).toEqual([{ css: 'b{}' }, { css: 'p{}', host }]);
  expect(drawing.nodes.filter(({ text }) => text).map(({ text, shadow }) => [text, shadow])).toEqual([
    ['two', { host, isInRoot: true }],
    ['one', { host, isInRoot: false }],
  ]);
});
