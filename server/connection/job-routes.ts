// Which task answers each request of the Jobs view.
import type { JobRequests } from '../protocol';
import type { Handlers, Routing } from './handlers';

export function jobRoutes(_routing: Routing): Handlers<keyof JobRequests> {
  return {};
}
