ALTER TABLE "delivery" ADD COLUMN "outcome_code" text;--> statement-breakpoint
ALTER TABLE "effect" ADD COLUMN "error_code" text;--> statement-breakpoint
UPDATE "delivery" SET "outcome_code" = CASE
	WHEN "outcome" LIKE 'GitHub refused%' THEN 'failed'
	WHEN "outcome" = 'Ignored: Tribunal''s own event' THEN 'own_event'
	WHEN "outcome" LIKE 'Ignored:%' THEN 'ignored'
	WHEN "outcome" LIKE 'Nothing to do:%' THEN 'unchanged'
	ELSE 'acted'
END WHERE "outcome" IS NOT NULL;--> statement-breakpoint
UPDATE "effect" SET "error_code" = 'branch_moved' WHERE "error" = 'The branch has moved.';
