// Libraries that are loaded on first use, because checking a single file needs neither globs nor diffs.
import type * as Diff from 'diff';
import type Picomatch from 'picomatch';
import type * as Tinyglobby from 'tinyglobby';
import { lazy } from '../core/memo';

export const picomatch = lazy(() => require('picomatch') as typeof Picomatch);
export const tinyglobby = lazy(() => require('tinyglobby') as typeof Tinyglobby);
export const arrayDiff = lazy(() => require('diff/lib/diff/array.js') as Pick<typeof Diff, 'diffArrays'>);
export const patches = lazy(() => require('diff/lib/patch/create.js') as Pick<typeof Diff, 'createTwoFilesPatch'>);
