ALTER TABLE "finding" ADD COLUMN "hold_status" text;
--> statement-breakpoint
-- Release 0.1 stored a hold only on the review's effect. This copies it to the findings that were never posted.
-- An effect's key is review:<iteration number>:..., and a stale effect was held if that iteration's policy held its decision.
WITH "review" AS (
  SELECT "effect"."pull_id", "effect"."status", "effect"."released_by", "effect"."telling", "iteration"."id" AS "iteration_id",
    coalesce("iteration"."policy" -> 'hold' @> ("effect"."telling" -> 'decision'), false) AS "is_held_by_policy"
  FROM "effect"
  JOIN "iteration" ON "iteration"."pull_id" = "effect"."pull_id" AND "iteration"."number"::text = split_part("effect"."key", ':', 2)
  WHERE "effect"."key" LIKE 'review:%' AND "effect"."telling" ->> 'decision' IS NOT NULL
), "withheld" AS (
  SELECT "finding"."id", bool_or("review"."status" = 'rejected') AS "is_rejected"
  FROM "finding"
  JOIN "review" ON "review"."pull_id" = "finding"."pull_id"
  WHERE (
      "review"."status" IN ('held', 'rejected')
      OR ("review"."status" = 'stale' AND "review"."is_held_by_policy" AND "review"."released_by" IS NULL)
    )
    AND (
      "review"."telling" -> 'findings' @> to_jsonb("finding"."number")
      OR ("finding"."raised_in" = "review"."iteration_id" AND "finding"."status" NOT IN ('dropped', 'merged', 'unruled'))
    )
    AND NOT EXISTS (
      SELECT FROM "review" AS "published"
      WHERE "published"."pull_id" = "finding"."pull_id"
        AND ("published"."status" = 'sent' OR "published"."released_by" IS NOT NULL)
        AND (
          "published"."telling" -> 'findings' @> to_jsonb("finding"."number")
          OR ("published"."iteration_id" >= "finding"."raised_in" AND NOT "review"."telling" -> 'findings' @> to_jsonb("finding"."number"))
        )
    )
  GROUP BY "finding"."id"
)
UPDATE "finding" SET "hold_status" = CASE WHEN "withheld"."is_rejected" THEN 'rejected' ELSE 'held' END
FROM "withheld" WHERE "withheld"."id" = "finding"."id";
