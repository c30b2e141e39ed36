CREATE TABLE `accounts` (
	`id` text PRIMARY KEY NOT NULL,
	`balance` integer NOT NULL,
	`held` integer NOT NULL,
	`keys` text,
	CONSTRAINT "never_overdrawn" CHECK(balance >= 0 AND held >= 0)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `holds` (
	`id` text PRIMARY KEY NOT NULL,
	`purpose` text NOT NULL,
	`state` text NOT NULL,
	`payer` text,
	`payee` text,
	`amount` integer NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `journal` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`kind` text NOT NULL,
	`payer` text,
	`payee` text,
	`amount` integer NOT NULL,
	`ref` text NOT NULL,
	`purpose` text,
	CONSTRAINT "whole_credits" CHECK(typeof(amount) = 'integer' AND amount > 0)
);
--> statement-breakpoint
CREATE INDEX `journal_by_payer` ON `journal` (`payer`) WHERE payer IS NOT NULL;--> statement-breakpoint
CREATE INDEX `journal_by_payee` ON `journal` (`payee`) WHERE payee IS NOT NULL;--> statement-breakpoint
CREATE UNIQUE INDEX `grants_by_ref` ON `journal` (`ref`) WHERE kind = 'grant';--> statement-breakpoint
CREATE TABLE `jobs` (
	`id` integer PRIMARY KEY NOT NULL,
	`lane` text NOT NULL,
	`kind` text NOT NULL,
	`due_at` integer,
	`attempts` integer NOT NULL,
	`payload` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `jobs_by_lane` ON `jobs` (`lane`);--> statement-breakpoint
CREATE INDEX `jobs_by_due_time` ON `jobs` (`due_at`) WHERE due_at IS NOT NULL;--> statement-breakpoint
CREATE TABLE `nonces` (
	`key` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `settings` (
	`key` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
) WITHOUT ROWID;
