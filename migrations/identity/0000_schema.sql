CREATE TABLE `arrivals` (
	`seq` integer PRIMARY KEY NOT NULL,
	`task` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `arrivals_task_unique` ON `arrivals` (`task`);--> statement-breakpoint
CREATE TABLE `entries` (
	`id` integer PRIMARY KEY NOT NULL,
	`task` integer NOT NULL,
	`seq` integer NOT NULL,
	`sealed` blob NOT NULL
);
--> statement-breakpoint
CREATE INDEX `entries_by_task` ON `entries` (`task`,`seq`);--> statement-breakpoint
CREATE TABLE `events` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`type` text NOT NULL,
	`thread` text NOT NULL,
	`sender` text NOT NULL,
	`message_id` text NOT NULL,
	`created_at` integer NOT NULL,
	`failures` integer DEFAULT 0 NOT NULL,
	`retry_at` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE INDEX `events_by_thread` ON `events` (`thread`);--> statement-breakpoint
CREATE INDEX `events_by_retry_time` ON `events` (`retry_at`) WHERE retry_at > 0;--> statement-breakpoint
CREATE TABLE `evidence` (
	`seq` integer PRIMARY KEY NOT NULL,
	`roots` text NOT NULL,
	`line` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `peers` (
	`id` text PRIMARY KEY NOT NULL,
	`list` text,
	`listed_at` integer,
	`name` text,
	`url` text,
	`card_at` integer,
	`keys` text,
	`token` text
) WITHOUT ROWID;
--> statement-breakpoint
CREATE UNIQUE INDEX `peers_by_name` ON `peers` (`name`) WHERE name IS NOT NULL;--> statement-breakpoint
CREATE TABLE `pushes` (
	`task` integer NOT NULL,
	`id` text NOT NULL,
	`sent_seq` integer NOT NULL,
	`sealed` blob NOT NULL,
	PRIMARY KEY(`task`, `id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `tallies` (
	`key` text PRIMARY KEY NOT NULL,
	`tally` text NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `tasks` (
	`n` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`role` text NOT NULL,
	`peer` text NOT NULL,
	`counted_as` text,
	`context_id` text,
	`skill` text,
	`trust` text,
	`created_at` integer NOT NULL,
	`state` text NOT NULL,
	`state_seq` integer NOT NULL,
	`status_at` integer NOT NULL,
	`phase` text,
	`listed_at` integer,
	`kept_since` integer,
	`public_call` integer NOT NULL,
	`content_bytes` integer NOT NULL,
	`spilled` integer NOT NULL,
	`notes` text NOT NULL,
	`facts` text NOT NULL,
	`signed` text,
	`opening` blob,
	`closing` blob
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tasks_by_id` ON `tasks` (`id`,`role`);--> statement-breakpoint
CREATE INDEX `tasks_by_caller` ON `tasks` (`peer`,`state`,`listed_at`,`n`) WHERE listed_at IS NOT NULL;--> statement-breakpoint
CREATE INDEX `tasks_by_context` ON `tasks` (`context_id`) WHERE context_id IS NOT NULL AND peer <> 'anonymous';--> statement-breakpoint
CREATE INDEX `tasks_open` ON `tasks` (`n`) WHERE phase <> 'running';--> statement-breakpoint
CREATE INDEX `tasks_waiting` ON `tasks` (`phase`,`peer`) WHERE phase = 'held' OR phase = 'slow' OR phase = 'notified' OR phase = 'funding';--> statement-breakpoint
CREATE INDEX `tasks_by_age` ON `tasks` (`public_call`,`kept_since`) WHERE kept_since IS NOT NULL AND NOT (public_call AND state_seq <= 2);--> statement-breakpoint
CREATE TABLE `tokens` (
	`hash` text PRIMARY KEY NOT NULL,
	`role` text NOT NULL,
	`name` text NOT NULL,
	`cap` integer DEFAULT 0 NOT NULL,
	`created_at` integer NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE UNIQUE INDEX `tokens_by_name` ON `tokens` (`role`,`name`);--> statement-breakpoint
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
CREATE TABLE `console_sessions` (
	`hash` text PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`opened` integer NOT NULL,
	`owner_key` text NOT NULL,
	`minutes` integer NOT NULL,
	`created_at` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`findings` text NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `file_chunks` (
	`id` integer PRIMARY KEY NOT NULL,
	`sealed` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `file_uses` (
	`task` integer NOT NULL,
	`file` integer NOT NULL,
	PRIMARY KEY(`task`, `file`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `file_uses_by_file` ON `file_uses` (`file`);--> statement-breakpoint
CREATE TABLE `files` (
	`n` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`fingerprint` text NOT NULL,
	`pool` text NOT NULL,
	`state` text NOT NULL,
	`size` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`sealed` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `files_id_unique` ON `files` (`id`);--> statement-breakpoint
CREATE INDEX `files_by_fingerprint` ON `files` (`fingerprint`);--> statement-breakpoint
CREATE TABLE `engagements` (
	`n` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`role` text NOT NULL,
	`origin` text,
	`task` text,
	`early` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `engagements_id_unique` ON `engagements` (`id`);--> statement-breakpoint
CREATE TABLE `memberships` (
	`subnet` text NOT NULL,
	`origin` text NOT NULL,
	PRIMARY KEY(`origin`, `subnet`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `unread` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`task` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `unread_task_unique` ON `unread` (`task`);--> statement-breakpoint
CREATE TABLE `held_moves` (
	`n` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`sealed` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `held_moves_id_unique` ON `held_moves` (`id`);--> statement-breakpoint
CREATE TABLE `mandates` (
	`name` text PRIMARY KEY NOT NULL,
	`handle_hash` text,
	`sealed` blob NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `negotiations` (
	`n` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`latest` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `negotiations_id_unique` ON `negotiations` (`id`);--> statement-breakpoint
CREATE TABLE `ledgers` (
	`origin` text PRIMARY KEY NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `payees` (
	`aid` text PRIMARY KEY NOT NULL,
	`listed_at` integer NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `follows` (
	`n` integer PRIMARY KEY NOT NULL,
	`side` text NOT NULL,
	`aid` text NOT NULL,
	`url` text,
	`since` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `follows_by_aid` ON `follows` (`side`,`aid`);--> statement-breakpoint
CREATE INDEX `follows_by_side` ON `follows` (`side`);--> statement-breakpoint
CREATE TABLE `reviews` (
	`n` integer PRIMARY KEY NOT NULL,
	`task` text NOT NULL,
	`signed` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `reviews_task_unique` ON `reviews` (`task`);--> statement-breakpoint
CREATE TABLE `transfers` (
	`n` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`side` text NOT NULL,
	`peer` text NOT NULL,
	`url` text,
	`status` text NOT NULL,
	`claim` text,
	`sealed` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `transfers_id_unique` ON `transfers` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `transfers_by_claim` ON `transfers` (`side`,`claim`) WHERE claim IS NOT NULL;--> statement-breakpoint
CREATE INDEX `transfers_by_status` ON `transfers` (`status`);