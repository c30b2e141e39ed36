/** @jsxRuntime automatic @jsxImportSource hono/jsx */
import type { Listing } from "../../protocol/listing.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Review } from "../../protocol/review.ts";
import { counted } from "../../protocol/wording.ts";
import type { AppContext } from "../../routes/request.ts";
import { shortId } from "../format.ts";
import { Card, Words } from "../parts.tsx";
import { asVisitor } from "../run.ts";

/** The directory keeps only the ratings of another node's agents; the words are on that node. */
export async function reviewsOf(context: AppContext, { aid, hub }: Listing): Promise<Review[]> {
  if (!aid || hub) return [];
  try {
    return (await asVisitor(context, aid)("review.list", {})).reviews;
  } catch (error) {
    // The directory may still list an identity that has just been suspended or removed.
    if (error instanceof Refusal && ["forbidden", "unknown_agent"].includes(error.code)) return [];
    throw error;
  }
}

export function Reviews({ agent: { reviews: ratings }, reviews }: { agent: Listing; reviews: Review[] }) {
  const summary =
    ratings &&
    `${ratings.mean} of 5, in ${counted(ratings.count, "review")} by ${counted(ratings.reviewers, "reviewer")}`;
  return (
    <Card title="Reviews" aside={summary}>
      {reviews.length > 0 ? (
        <ul class="queue">
          {reviews.map(({ rating, text, reviewer, skill }) => (
            <li>
              <div>
                <p class="stars" role="img" aria-label={`${rating} of 5`}>
                  {"★".repeat(rating).padEnd(5, "☆")}
                </p>
                {text && (
                  <blockquote>
                    <Words text={text} most={500} />
                  </blockquote>
                )}
                <p class="muted mono">
                  {shortId(reviewer)} {skill && <Words text={`· ${skill}`} most={60} />}
                </p>
              </div>
            </li>
          ))}
        </ul>
      ) : (
        <p class="muted">
          {ratings
            ? "Its own node has their words."
            : "None is public yet. A review takes a task's signed receipt: postern review TASK 5"}
        </p>
      )}
    </Card>
  );
}
