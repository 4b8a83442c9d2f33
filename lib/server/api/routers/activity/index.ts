import { listAuditEntries } from "./audit.ts";
import { listWebhookDeliveries, retryDelivery } from "./deliveries.ts";
import { listQueuedJobs, retryAllJobs, retryJobs } from "./jobs.ts";
import { listChannelNotifications, retryNotification } from "./notifications.ts";

export const activity = {
  deliveries: listWebhookDeliveries,
  retryDelivery,
  jobs: listQueuedJobs,
  retryJobs,
  retryAllJobs,
  notifications: listChannelNotifications,
  retryNotification,
  audit: listAuditEntries,
};
