CREATE TABLE "account" (
	"id" bigint PRIMARY KEY NOT NULL,
	"login" text NOT NULL,
	"admitted_as" text,
	"installation_id" bigint,
	"suspended" boolean DEFAULT false NOT NULL,
	CONSTRAINT "account_admittedAs_unique" UNIQUE("admitted_as")
);
--> statement-breakpoint
CREATE TABLE "act" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "act_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"pull_id" bigint NOT NULL,
	"source" text NOT NULL,
	"kind" text NOT NULL,
	"actor" text NOT NULL,
	"actor_id" bigint,
	"head" text NOT NULL,
	"origin" jsonb,
	"response" text,
	"findings" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "act_pullId_source_unique" UNIQUE("pull_id","source")
);
--> statement-breakpoint
CREATE TABLE "delivery" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "delivery_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"guid" text NOT NULL,
	"event" text NOT NULL,
	"action" text,
	"payload" jsonb NOT NULL,
	"pull_id" bigint,
	"labeling" jsonb,
	"outcome" text,
	"received_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "delivery_guid_unique" UNIQUE("guid")
);
--> statement-breakpoint
CREATE TABLE "effect" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "effect_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"pull_id" bigint NOT NULL,
	"key" text NOT NULL,
	"status" text NOT NULL,
	"write" jsonb NOT NULL,
	"telling" jsonb,
	"released_by" text,
	"github_id" bigint,
	"shas" jsonb,
	"error" text,
	"attempts" integer DEFAULT 0 NOT NULL,
	"claimed_at" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"sent_at" timestamp with time zone,
	CONSTRAINT "effect_pullId_key_unique" UNIQUE("pull_id","key")
);
--> statement-breakpoint
CREATE TABLE "feedback" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "feedback_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"pull_id" bigint NOT NULL,
	"iteration_id" bigint NOT NULL,
	"key" text NOT NULL,
	"appraisal" jsonb,
	"action" text,
	"yielded" boolean NOT NULL,
	"reply" text NOT NULL,
	"failure" text,
	"commit_index" integer,
	"offer" jsonb,
	CONSTRAINT "feedback_pullId_iterationId_key_unique" UNIQUE("pull_id","iteration_id","key")
);
--> statement-breakpoint
CREATE TABLE "finding" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "finding_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"pull_id" bigint NOT NULL,
	"number" integer NOT NULL,
	"raised_in" bigint NOT NULL,
	"as_raised" jsonb NOT NULL,
	"status" text NOT NULL,
	"severity" text NOT NULL,
	"progress" jsonb NOT NULL,
	"judged_in" bigint NOT NULL,
	"located_at" text NOT NULL,
	"location" jsonb NOT NULL,
	"anchor" jsonb,
	CONSTRAINT "finding_pullId_number_unique" UNIQUE("pull_id","number")
);
--> statement-breakpoint
CREATE TABLE "finding_event" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "finding_event_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"finding_id" bigint NOT NULL,
	"iteration_id" bigint,
	"actor" text NOT NULL,
	"actor_id" bigint,
	"kind" text NOT NULL,
	"text" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "iteration" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "iteration_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"pull_id" bigint NOT NULL,
	"number" integer NOT NULL,
	"kind" text NOT NULL,
	"status" text DEFAULT 'queued' NOT NULL,
	"reason" text,
	"head" text NOT NULL,
	"base_ref" text NOT NULL,
	"base_key" text NOT NULL,
	"occasion" jsonb NOT NULL,
	"material" jsonb NOT NULL,
	"policy" jsonb NOT NULL,
	"brief" text,
	"coverage" jsonb,
	"outcome" jsonb,
	"commits" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"carried_over" boolean DEFAULT false NOT NULL,
	"verdict" text,
	"decision" text,
	"faults" integer DEFAULT 0 NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"due_at" timestamp with time zone NOT NULL,
	"started_at" timestamp with time zone,
	"ended_at" timestamp with time zone,
	CONSTRAINT "iteration_pullId_number_unique" UNIQUE("pull_id","number")
);
--> statement-breakpoint
CREATE TABLE "long_text" (
	"key" text PRIMARY KEY NOT NULL,
	"pull_id" bigint NOT NULL,
	"text" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "model_call" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "model_call_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"iteration_id" bigint NOT NULL,
	"part" integer NOT NULL,
	"role" text NOT NULL,
	"task" text NOT NULL,
	"account_id" bigint NOT NULL,
	"attempt" integer NOT NULL,
	"turn" integer NOT NULL,
	"model" text NOT NULL,
	"request_digest" text NOT NULL,
	"prompt" text NOT NULL,
	"answer" text,
	"error" text,
	"input_tokens" integer DEFAULT 0 NOT NULL,
	"cache_read_tokens" integer DEFAULT 0 NOT NULL,
	"cache_write_tokens" integer DEFAULT 0 NOT NULL,
	"output_tokens" integer DEFAULT 0 NOT NULL,
	"reserved" bigint NOT NULL,
	"cost" bigint DEFAULT 0 NOT NULL,
	"started_at" timestamp with time zone NOT NULL,
	"ended_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "notification" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "notification_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"delivery_id" uuid DEFAULT gen_random_uuid() NOT NULL,
	"pull_id" bigint NOT NULL,
	"key" text NOT NULL,
	"channel" text NOT NULL,
	"event" text NOT NULL,
	"body" text NOT NULL,
	"status" text DEFAULT 'pending' NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"error" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"sent_at" timestamp with time zone,
	CONSTRAINT "notification_pullId_key_channel_unique" UNIQUE("pull_id","key","channel")
);
--> statement-breakpoint
CREATE TABLE "policy_version" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "policy_version_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"scope" text NOT NULL,
	"scope_id" bigint NOT NULL,
	"body" jsonb NOT NULL,
	"author" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "pull" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "pull_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"repository_id" bigint NOT NULL,
	"number" integer NOT NULL,
	"nonce" uuid DEFAULT gen_random_uuid() NOT NULL,
	"title" text,
	"author" text,
	"author_id" bigint,
	"state" text DEFAULT 'open' NOT NULL,
	"is_draft" boolean,
	"head" text,
	"base" text,
	"base_ref" text,
	"head_seen_at" timestamp with time zone,
	"events_at_head" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"updated_at" timestamp with time zone,
	"is_live" boolean DEFAULT false NOT NULL,
	"verdict" text,
	"decision" text,
	"attention" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"check" jsonb,
	"merge_conditions" jsonb,
	"is_watched" boolean DEFAULT false NOT NULL,
	"passed_over" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"announced" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"synced_at" timestamp with time zone,
	CONSTRAINT "pull_repositoryId_number_unique" UNIQUE("repository_id","number")
);
--> statement-breakpoint
CREATE TABLE "repository" (
	"id" bigint PRIMARY KEY NOT NULL,
	"account_id" bigint NOT NULL,
	"owner" text NOT NULL,
	"name" text NOT NULL,
	"connected_at" timestamp with time zone NOT NULL,
	"removed_at" timestamp with time zone,
	"policy_file" jsonb DEFAULT '{}'::jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "setting" (
	"key" text PRIMARY KEY NOT NULL,
	"value" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "stage" (
	"iteration_id" bigint NOT NULL,
	"part" integer NOT NULL,
	"role" text NOT NULL,
	"task" text NOT NULL,
	"status" text NOT NULL,
	"lines" jsonb NOT NULL,
	"started_at" timestamp with time zone DEFAULT now() NOT NULL,
	"ended_at" timestamp with time zone,
	CONSTRAINT "stage_iteration_id_part_role_task_pk" PRIMARY KEY("iteration_id","part","role","task")
);
--> statement-breakpoint
ALTER TABLE "act" ADD CONSTRAINT "act_pull_id_pull_id_fk" FOREIGN KEY ("pull_id") REFERENCES "public"."pull"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "delivery" ADD CONSTRAINT "delivery_pull_id_pull_id_fk" FOREIGN KEY ("pull_id") REFERENCES "public"."pull"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "effect" ADD CONSTRAINT "effect_pull_id_pull_id_fk" FOREIGN KEY ("pull_id") REFERENCES "public"."pull"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "feedback" ADD CONSTRAINT "feedback_pull_id_pull_id_fk" FOREIGN KEY ("pull_id") REFERENCES "public"."pull"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "feedback" ADD CONSTRAINT "feedback_iteration_id_iteration_id_fk" FOREIGN KEY ("iteration_id") REFERENCES "public"."iteration"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "finding" ADD CONSTRAINT "finding_pull_id_pull_id_fk" FOREIGN KEY ("pull_id") REFERENCES "public"."pull"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "finding" ADD CONSTRAINT "finding_raised_in_iteration_id_fk" FOREIGN KEY ("raised_in") REFERENCES "public"."iteration"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "finding" ADD CONSTRAINT "finding_judged_in_iteration_id_fk" FOREIGN KEY ("judged_in") REFERENCES "public"."iteration"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "finding_event" ADD CONSTRAINT "finding_event_finding_id_finding_id_fk" FOREIGN KEY ("finding_id") REFERENCES "public"."finding"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "finding_event" ADD CONSTRAINT "finding_event_iteration_id_iteration_id_fk" FOREIGN KEY ("iteration_id") REFERENCES "public"."iteration"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "iteration" ADD CONSTRAINT "iteration_pull_id_pull_id_fk" FOREIGN KEY ("pull_id") REFERENCES "public"."pull"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "long_text" ADD CONSTRAINT "long_text_pull_id_pull_id_fk" FOREIGN KEY ("pull_id") REFERENCES "public"."pull"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_call" ADD CONSTRAINT "model_call_iteration_id_iteration_id_fk" FOREIGN KEY ("iteration_id") REFERENCES "public"."iteration"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_call" ADD CONSTRAINT "model_call_account_id_account_id_fk" FOREIGN KEY ("account_id") REFERENCES "public"."account"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "notification" ADD CONSTRAINT "notification_pull_id_pull_id_fk" FOREIGN KEY ("pull_id") REFERENCES "public"."pull"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "pull" ADD CONSTRAINT "pull_repository_id_repository_id_fk" FOREIGN KEY ("repository_id") REFERENCES "public"."repository"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "repository" ADD CONSTRAINT "repository_account_id_account_id_fk" FOREIGN KEY ("account_id") REFERENCES "public"."account"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "stage" ADD CONSTRAINT "stage_iteration_id_iteration_id_fk" FOREIGN KEY ("iteration_id") REFERENCES "public"."iteration"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "delivery_pull_id_index" ON "delivery" USING btree ("pull_id");--> statement-breakpoint
CREATE INDEX "finding_event_finding_id_index" ON "finding_event" USING btree ("finding_id");--> statement-breakpoint
CREATE INDEX "iteration_status_index" ON "iteration" USING btree ("status");--> statement-breakpoint
CREATE INDEX "model_call_iteration_id_index" ON "model_call" USING btree ("iteration_id");--> statement-breakpoint
CREATE INDEX "model_call_account_id_started_at_index" ON "model_call" USING btree ("account_id","started_at");--> statement-breakpoint
CREATE INDEX "policy_version_scope_scope_id_id_index" ON "policy_version" USING btree ("scope","scope_id","id");--> statement-breakpoint
CREATE INDEX "pull_repository_id_head_index" ON "pull" USING btree ("repository_id","head");--> statement-breakpoint
CREATE INDEX "repository_account_id_index" ON "repository" USING btree ("account_id");