// The server tasks that the Jobs view requests.
import { checkJob } from './check';
import { explainJob } from './explain';
import { listJobs } from './list';
import { keptPageState, preparePin } from './pin';
import { prepareSchedule } from './schedule';

export const JOB_TASKS = { listJobs, checkJob, explainJob, keptPageState, preparePin, prepareSchedule };
