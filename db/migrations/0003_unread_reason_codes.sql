-- Replaces the English `reason` of each unread file with its code. The other reasons already equal their codes.
UPDATE "iteration"
SET "outcome" = jsonb_set("outcome", '{scope,files}', replace(
	replace("outcome" #>> '{scope,files}', '"reason": "lock file"', '"reason": "lock_file"'),
	'"reason": "ignored by the policy"', '"reason": "ignored"'
)::jsonb)
WHERE "outcome" #> '{scope,files}' @> '[{"read": false}]';--> statement-breakpoint
-- `brief` is JSON text. Quotes inside its strings are escaped, so these patterns match only the scope's files.
UPDATE "iteration"
SET "brief" = replace(
	replace("brief", '"read":false,"reason":"lock file"', '"read":false,"reason":"lock_file"'),
	'"read":false,"reason":"ignored by the policy"', '"read":false,"reason":"ignored"'
)
WHERE "brief" LIKE '%"read":false,%';--> statement-breakpoint
-- A brief of release 0.1 can omit lines that no review read, so an unfinished review builds its brief again.
UPDATE "iteration" SET "brief" = NULL WHERE "kind" = 'review' AND "status" IN ('queued', 'running', 'waiting');
