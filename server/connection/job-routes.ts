// Maps each request of the Jobs view to the task that handles it.
import { setNetworkSettings } from '../../job/download/network-settings';
import type { JobRequests } from '../protocol';
import type { Handlers, Routing } from './handlers';

export function jobRoutes({ onLane, onOwnThread, pendingWrites, lanes }: Routing): Handlers<keyof JobRequests> {
  return {
    // Each download runs in a new thread, which starts with these settings.
    'htmlContract/setNetwork': async (settings) => {
      setNetworkSettings(settings);
      return null;
    },
    'htmlContract/listJobs': onLane('listJobs', lanes.bulk),
    'htmlContract/checkJob': onOwnThread('checkJob'),
    'htmlContract/explainJob': onOwnThread('explainJob'),
    'htmlContract/keptPage': onLane('keptPageState', lanes.bulk),
    'htmlContract/preparePin': async (...request) => pendingWrites.hold(await onOwnThread('preparePin')(...request)),
    'htmlContract/prepareSchedule': async (...request) =>
      pendingWrites.hold(await onOwnThread('prepareSchedule')(...request)),
  };
}
