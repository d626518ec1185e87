// Loaded on first use: a check of one file neither searches nor writes.
import type Picomatch from 'picomatch';
import type * as Tinyglobby from 'tinyglobby';
import type WriteFileAtomic from 'write-file-atomic';
import { lazy } from '../core/memo';

export const picomatch = lazy(() => require('picomatch') as typeof Picomatch);
export const tinyglobby = lazy(() => require('tinyglobby') as typeof Tinyglobby);
export const writeFileAtomic = lazy(() => require('write-file-atomic') as typeof WriteFileAtomic);
