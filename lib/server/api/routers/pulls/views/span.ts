import { timestampSchema } from "#/lib/server/api/schemas.ts";

export type TimeSpanResponse = { startedAt: string | null; endedAt: string | null };

export const spanResponseFields = {
  startedAt: timestampSchema.nullable(),
  endedAt: timestampSchema.nullable(),
};

export function toSpanResponse({
  startedAt,
  endedAt,
}: Record<keyof TimeSpanResponse, Date | null>): TimeSpanResponse {
  return { startedAt: startedAt?.toISOString() ?? null, endedAt: endedAt?.toISOString() ?? null };
}
