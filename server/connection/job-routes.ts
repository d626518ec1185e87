// Maps each request of the Jobs view to the task that handles it.
import { setNetworkSettings } from '../../job/download/network-settings';
import type { JobRequests } from '../protocol';
import type { Handlers, Routing } from './handlers';

export function jobRoutes({ on, alone, pendingWrites, lanes }: Routing): Handlers<keyof JobRequests> {
  return {
    // Each download runs in a new thread, which starts with these settings.
    'htmlContract/setNetwork': async (settings) => {
      setNetworkSettings(settings);
      return null;
    },
    'htmlContract/listJobs': on('listJobs', lanes.bulk),
    'htmlContract/checkJob': alone('checkJob'),
    'htmlContract/explainJob': alone('explainJob'),
    'htmlContract/keptPage': on('keptPageState', lanes.bulk),
    'htmlContract/preparePin': async (...request) => pendingWrites.hold(await alone('preparePin')(...request)),
    'htmlContract/prepareSchedule': async (...request) =>
      pendingWrites.hold(await alone('prepareSchedule')(...request)),
  };
}
