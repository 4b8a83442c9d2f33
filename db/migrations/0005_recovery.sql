CREATE INDEX "effect_pending_index" ON "effect" USING btree ("pull_id") WHERE status = 'pending';--> statement-breakpoint
-- Replaces LISTEN behind a connection pooler: see db/pubsub.ts. These objects are not in db/schema, so a backup omits
-- them and a restore does not drop them. A restore runs this migration again, so each statement is idempotent.
CREATE SCHEMA IF NOT EXISTS tribunal_pubsub;--> statement-breakpoint
CREATE TABLE IF NOT EXISTS tribunal_pubsub.lease (
	id boolean PRIMARY KEY DEFAULT true CHECK (id),
	expires_at timestamp with time zone NOT NULL
);--> statement-breakpoint
CREATE TABLE IF NOT EXISTS tribunal_pubsub.message (
	transaction_id xid8 NOT NULL DEFAULT pg_current_xact_id(),
	id bigint GENERATED ALWAYS AS IDENTITY,
	channel text NOT NULL,
	payload text NOT NULL,
	created_at timestamp with time zone NOT NULL DEFAULT clock_timestamp(),
	PRIMARY KEY (transaction_id, id)
);--> statement-breakpoint
CREATE OR REPLACE FUNCTION tribunal_pubsub.publish(text, text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	PERFORM pg_notify($1, $2);
	INSERT INTO tribunal_pubsub.message (channel, payload)
	SELECT $1, $2 FROM tribunal_pubsub.lease WHERE expires_at > now();
	RETURN '';
END
$$;
