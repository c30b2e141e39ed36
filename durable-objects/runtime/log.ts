/** One structured line for the operator. Callers are told only that something failed. */
export function logFault(event: string, error: unknown, fields: Record<string, unknown> = {}): void {
  const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
  console.error(JSON.stringify({ event, ...fields, error: detail }));
}
