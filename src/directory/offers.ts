// The index of prices. A card is written again for each hour of presence, so only a price that changed costs a row.
import { askingPrice } from "../protocol/invocation.ts";
import type { Summary } from "../protocol/listing.ts";

export function offersOf(summary: Summary) {
  return (summary.verified ? summary.skills : []).flatMap(({ id: slot, listed_only }) => {
    const price = askingPrice(summary, slot);
    return price ? [[slot, listed_only ? 1 : 0, price.likely, price.least]] : [];
  });
}

/** Only the rows that `cards` took, since it keeps this node's own from being replaced. */
const TAKEN = `json_each(?1) AS given
  CROSS JOIN cards ON cards.id = given.value ->> 0 AND digest = given.value ->> 1`;

const CURRENT = `SELECT n, offer.value ->> 0, offer.value ->> 1, offer.value ->> 2, offer.value ->> 3
  FROM ${TAKEN} CROSS JOIN json_each(given.value, '$[2]') AS offer`;

const WRITE = [
  `DELETE FROM offers WHERE card IN (SELECT n FROM ${TAKEN})
   AND (card, slot, listed_only, likely, least) NOT IN (${CURRENT})`,
  `INSERT OR IGNORE INTO offers ${CURRENT}`,
];

/** Follows the writing of these cards. */
export function pricing(
  db: D1Database,
  rows: { id: string; digest: string; offers: ReturnType<typeof offersOf> }[],
): D1PreparedStatement[] {
  const given = JSON.stringify(rows.map(({ id, digest, offers }) => [id, digest, offers]));
  return WRITE.map((statement) => db.prepare(statement).bind(given));
}
