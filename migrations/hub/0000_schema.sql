CREATE TABLE `hubs` (
	`url` text PRIMARY KEY NOT NULL,
	`kind` text NOT NULL,
	`round` integer NOT NULL,
	`removed` integer NOT NULL,
	`due_at` integer NOT NULL,
	`progress` text NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `identities` (
	`aid` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`created_at` integer NOT NULL,
	`status` text DEFAULT 'active' NOT NULL,
	`invite` text
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `invites` (
	`hash` text PRIMARY KEY NOT NULL,
	`note` text,
	`uses_left` integer NOT NULL,
	`expires_at` integer NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `objects` (
	`n` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `objects_by_name` ON `objects` (`kind`,`name`);--> statement-breakpoint
CREATE TABLE `officials` (
	`id` text PRIMARY KEY NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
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
--> statement-breakpoint
CREATE TABLE `vendors` (
	`n` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`fingerprint` text NOT NULL,
	`public_key` text NOT NULL,
	`details` text NOT NULL,
	`status` text NOT NULL,
	`counted_as` text NOT NULL,
	`registered_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `vendors_id_unique` ON `vendors` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `vendors_fingerprint_unique` ON `vendors` (`fingerprint`);