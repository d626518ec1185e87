// The server tasks that the Jobs view requests.
import { checkJob } from './check';
import { explainJob } from './explain';
import { listJobs } from './list';
import { keptPageState, planPin } from './pin';
import { planSchedule } from './schedule';

export const JOB_TASKS = { listJobs, checkJob, explainJob, keptPageState, planPin, planSchedule };
