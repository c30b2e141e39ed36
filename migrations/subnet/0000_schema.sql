CREATE TABLE `admissions` (
	`aid` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`allowed` integer NOT NULL,
	`note` text,
	`url` text,
	`since` integer NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `admissions_by_state` ON `admissions` (`state`);--> statement-breakpoint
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
