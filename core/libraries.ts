// Libraries that are loaded on first use, so that they slow down start-up only for contracts that need them.
import type * as CsvParse from 'csv-parse/sync';
import type * as Devalue from 'devalue';
import type * as JsonP3 from 'json-p3';
import type * as JsoncParser from 'jsonc-parser';
import type * as Luxon from 'luxon';
import type * as Saxes from 'saxes';
import { lazy } from './memo';

export const luxon = lazy(() => require('luxon') as typeof Luxon);
export const csvParse = lazy(() => require('csv-parse/sync') as typeof CsvParse);
export const saxes = lazy(() => require('saxes') as typeof Saxes);
export const devalue = lazy(() => require('devalue') as typeof Devalue);
export const jsonP3 = lazy(() => require('json-p3') as typeof JsonP3);
export const jsoncParser = lazy(() => require('jsonc-parser') as typeof JsoncParser);
