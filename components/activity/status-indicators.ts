import { CircleCheck, CircleMinus, CircleX, Clock } from "lucide-react";
import { Spinner } from "#/components/ui/spinner.tsx";
import type { StatusIndicator } from "./event-row.tsx";

export const STATUS_INDICATORS = {
  pending: { label: "Pending", tone: "neutral", Icon: Clock },
  waiting: { label: "Waiting", tone: "neutral", Icon: Clock },
  running: { label: "Running", tone: "accent", Icon: Spinner },
  acted: { label: "Processed", tone: "success", Icon: CircleCheck },
  sent: { label: "Sent", tone: "success", Icon: CircleCheck },
  passed: { label: "Skipped", tone: "neutral", Icon: CircleMinus },
  failed: { label: "Failed", tone: "danger", Icon: CircleX },
} satisfies Record<string, StatusIndicator>;

/** Jobs, notifications and ignored deliveries change no pull request, so they emit no live event. */
export const POLLING_OPTIONS = { refetchInterval: 4000 };
