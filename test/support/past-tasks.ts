/** When the first of `pastTasks` ended. */
export const PAST_STARTS = Date.UTC(2020, 0, 1);

/**
 * SQL that gives the caller of an identity's first task a past: tasks whose content has been deleted, two
 * a second. The oldest 50 were canceled and share the context `oldest`; of the rest, one in ten failed.
 */
export const pastTasks = (count: number) => `
  WITH RECURSIVE past(i, at) AS (
    SELECT 1, ${PAST_STARTS} UNION ALL SELECT i + 1, at + 1000 * (i % 2) FROM past WHERE i < ${count})
  INSERT INTO tasks (id, role, peer, context_id, skill, trust, created_at, state, state_seq, status_at,
    listed_at, public_call, content_bytes, spilled, notes, facts)
  SELECT printf('ix_%032x', i), role, peer, iif(i <= 50, 'oldest', NULL), skill, trust, at,
    iif(i <= 50, 'canceled', iif(i % 10, 'completed', 'failed')), state_seq, at, at, public_call, 0, 0, notes, facts
  FROM past, tasks WHERE n = 1`;
