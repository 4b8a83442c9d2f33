CREATE TABLE "channel_address" (
	"scope" text NOT NULL,
	"scope_id" bigint NOT NULL,
	"name" text NOT NULL,
	"sealed" text NOT NULL,
	"has_secret" boolean NOT NULL,
	"author" text NOT NULL,
	"stored_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "channel_address_scope_scope_id_name_pk" PRIMARY KEY("scope","scope_id","name")
);
--> statement-breakpoint
CREATE TABLE "connection_event" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "connection_event_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"repository_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"actor" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "daily_figures" (
	"repository_id" bigint NOT NULL,
	"day" date NOT NULL,
	"to_date" jsonb NOT NULL,
	"approved" integer NOT NULL,
	"commented" integer NOT NULL,
	"blocked" integer NOT NULL,
	"incomplete" integer NOT NULL,
	"cost" bigint NOT NULL,
	"durations" text NOT NULL,
	CONSTRAINT "daily_figures_repository_id_day_pk" PRIMARY KEY("repository_id","day")
);
--> statement-breakpoint
CREATE TABLE "instance_event" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "instance_event_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"actor" text NOT NULL,
	"description" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "lesson" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "lesson_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"repository_id" bigint NOT NULL,
	"text" text NOT NULL,
	"paths" jsonb NOT NULL,
	"status" text NOT NULL,
	"pull_id" bigint,
	"finding_number" integer
);
--> statement-breakpoint
CREATE TABLE "lesson_event" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "lesson_event_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"lesson_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"actor" text NOT NULL,
	"actor_id" bigint,
	"text" text NOT NULL,
	"paths" jsonb NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "missed_delivery" (
	"guid" text PRIMARY KEY NOT NULL,
	"attempt_id" text NOT NULL,
	"failed_at" timestamp with time zone NOT NULL,
	"times_asked" integer DEFAULT 0 NOT NULL,
	"asked_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "person" (
	"id" bigint PRIMARY KEY NOT NULL,
	"login" text NOT NULL,
	"name" text,
	"sealed_grant" text,
	"renewing_until" timestamp with time zone,
	"signed_in_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "personal_token" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "personal_token_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"person_id" bigint NOT NULL,
	"name" text NOT NULL,
	"digest" text NOT NULL,
	"hint" text NOT NULL,
	"ceiling" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp with time zone,
	"last_used_at" timestamp with time zone,
	CONSTRAINT "personal_token_digest_unique" UNIQUE("digest")
);
--> statement-breakpoint
CREATE TABLE "session" (
	"digest" text PRIMARY KEY NOT NULL,
	"person_id" bigint NOT NULL,
	"expires_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "setup_link" (
	"hash" text PRIMARY KEY NOT NULL,
	"expires_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "trial" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "trial_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"repository_id" bigint NOT NULL,
	"started_by" text NOT NULL,
	"pace" jsonb NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "write_turns" (
	"installation_id" bigint PRIMARY KEY NOT NULL,
	"taken_at" timestamp with time zone[] NOT NULL
);
--> statement-breakpoint
DROP INDEX "model_call_account_id_started_at_index";--> statement-breakpoint
ALTER TABLE "account" ADD COLUMN "limits" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "account" ADD COLUMN "permissions" jsonb;--> statement-breakpoint
ALTER TABLE "act" ADD COLUMN "reason" text;--> statement-breakpoint
ALTER TABLE "act" ADD COLUMN "detail" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "delivery" ADD COLUMN "repository_id" bigint GENERATED ALWAYS AS ((payload #>> '{repository,id}')::bigint) STORED;--> statement-breakpoint
ALTER TABLE "finding" ADD COLUMN "grading" jsonb;--> statement-breakpoint
ALTER TABLE "finding" ADD COLUMN "wording" jsonb;--> statement-breakpoint
ALTER TABLE "finding_event" ADD COLUMN "severity" text;--> statement-breakpoint
ALTER TABLE "iteration" ADD COLUMN "run" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "iteration" ADD COLUMN "recovered_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "iteration" ADD COLUMN "transcript_expired_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "notification" ADD COLUMN "layer" text DEFAULT 'instance' NOT NULL;--> statement-breakpoint
ALTER TABLE "policy_version" ADD COLUMN "restores" bigint;--> statement-breakpoint
ALTER TABLE "pull" ADD COLUMN "trial_id" bigint;--> statement-breakpoint
ALTER TABLE "pull" ADD COLUMN "trial_of" integer;--> statement-breakpoint
ALTER TABLE "pull" ADD COLUMN "is_counted" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "pull" ADD COLUMN "is_merged_unfixed" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "pull" ADD COLUMN "words" "tsvector" GENERATED ALWAYS AS (setweight(to_tsvector('simple', number::text), 'A') || to_tsvector('simple', regexp_replace(coalesce(title, '') || ' ' || coalesce(author, ''), '[[:punct:]]', ' ', 'g'))) STORED;--> statement-breakpoint
ALTER TABLE "repository" ADD COLUMN "chosen_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "repository" ADD COLUMN "paused_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "repository" ADD COLUMN "disconnected_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "repository" ADD COLUMN "last_event_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "repository" ADD COLUMN "policy_problems" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "repository" ADD COLUMN "policy_near_miss" text;--> statement-breakpoint
ALTER TABLE "connection_event" ADD CONSTRAINT "connection_event_repository_id_repository_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repository"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "daily_figures" ADD CONSTRAINT "daily_figures_repository_id_repository_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repository"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "lesson" ADD CONSTRAINT "lesson_repository_id_repository_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repository"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "lesson" ADD CONSTRAINT "lesson_pull_id_pull_id_fk" FOREIGN KEY ("pull_id") REFERENCES "public"."pull"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "lesson_event" ADD CONSTRAINT "lesson_event_lesson_id_lesson_id_fk" FOREIGN KEY ("lesson_id") REFERENCES "public"."lesson"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "personal_token" ADD CONSTRAINT "personal_token_person_id_person_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."person"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "session" ADD CONSTRAINT "session_person_id_person_id_fk" FOREIGN KEY ("person_id") REFERENCES "public"."person"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "trial" ADD CONSTRAINT "trial_repository_id_repository_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repository"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "connection_event_created_at_id_index" ON "connection_event" USING btree ("created_at","id");--> statement-breakpoint
CREATE INDEX "instance_event_created_at_id_index" ON "instance_event" USING btree ("created_at","id");--> statement-breakpoint
CREATE INDEX "lesson_repository_id_status_id_index" ON "lesson" USING btree ("repository_id","status","id");--> statement-breakpoint
CREATE INDEX "lesson_pull_id_index" ON "lesson" USING btree ("pull_id");--> statement-breakpoint
CREATE INDEX "lesson_event_lesson_id_index" ON "lesson_event" USING btree ("lesson_id");--> statement-breakpoint
CREATE INDEX "lesson_event_created_at_id_index" ON "lesson_event" USING btree ("created_at","id");--> statement-breakpoint
CREATE INDEX "personal_token_person_id_index" ON "personal_token" USING btree ("person_id");--> statement-breakpoint
CREATE INDEX "session_person_id_index" ON "session" USING btree ("person_id");--> statement-breakpoint
CREATE INDEX "trial_repository_id_index" ON "trial" USING btree ("repository_id");--> statement-breakpoint
ALTER TABLE "pull" ADD CONSTRAINT "pull_trial_id_trial_id_fk" FOREIGN KEY ("trial_id") REFERENCES "public"."trial"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "act_created_at_id_index" ON "act" USING btree ("created_at","id");--> statement-breakpoint
CREATE INDEX "act_kind_created_at_id_index" ON "act" USING btree ("kind","created_at","id");--> statement-breakpoint
CREATE INDEX "act_actor_index" ON "act" USING btree (lower(actor),"created_at","id");--> statement-breakpoint
CREATE INDEX "delivery_received_at_id_index" ON "delivery" USING btree ("received_at","id");--> statement-breakpoint
CREATE INDEX "delivery_repository_id_received_at_id_index" ON "delivery" USING btree ("repository_id","received_at","id");--> statement-breakpoint
CREATE INDEX "effect_held_index" ON "effect" USING btree ("pull_id") WHERE status = 'held';--> statement-breakpoint
CREATE INDEX "iteration_created_at_index" ON "iteration" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "model_call_month_index" ON "model_call" USING btree ("account_id","started_at","ended_at","cost","reserved");--> statement-breakpoint
CREATE INDEX "notification_created_at_id_index" ON "notification" USING btree ("created_at","id");--> statement-breakpoint
CREATE INDEX "notification_status_created_at_id_index" ON "notification" USING btree ("status","created_at","id");--> statement-breakpoint
CREATE INDEX "pull_trial_id_index" ON "pull" USING btree ("trial_id");--> statement-breakpoint
CREATE INDEX "pull_uncounted_index" ON "pull" USING btree ("id") WHERE not "pull"."is_counted";--> statement-breakpoint
CREATE INDEX "pull_updated_at_id_index" ON "pull" USING btree ("updated_at","id");--> statement-breakpoint
CREATE INDEX "pull_repository_id_updated_at_id_index" ON "pull" USING btree ("repository_id","updated_at","id");--> statement-breakpoint
CREATE INDEX "pull_state_updated_at_id_index" ON "pull" USING btree ("state","updated_at","id");--> statement-breakpoint
CREATE INDEX "pull_decision_updated_at_id_index" ON "pull" USING btree ("decision","updated_at","id");--> statement-breakpoint
CREATE INDEX "pull_state_decision_updated_at_id_index" ON "pull" USING btree ("state","decision","updated_at","id");--> statement-breakpoint
CREATE INDEX "pull_author_index" ON "pull" USING btree (lower(author),"updated_at","id");--> statement-breakpoint
CREATE INDEX "pull_merged_unfixed_index" ON "pull" USING btree ("updated_at","id") WHERE is_merged_unfixed;--> statement-breakpoint
CREATE INDEX "pull_attention_index" ON "pull" USING btree ("id") WHERE attention <> '[]';--> statement-breakpoint
CREATE INDEX "pull_words_index" ON "pull" USING gin ("words") WITH (fastupdate=false);