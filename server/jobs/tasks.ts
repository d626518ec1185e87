// The tasks of the Jobs view.
export const JOB_TASKS = {};
