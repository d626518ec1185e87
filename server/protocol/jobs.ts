// The Jobs view.

export interface JobRequests {}
