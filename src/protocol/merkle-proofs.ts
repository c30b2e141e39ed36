// RFC 6962, section 2.1: proofs that a tree holds a leaf, and that it extends an earlier tree.
import { foldRoots, nodeHash, type Subtree, subtreesCovering, type TreeHead } from "./merkle.ts";

/** The leaves from `start` up to `end`. */
interface Span {
  start: number;
  end: number;
}

type RootOf = (subtree: Subtree) => string;

/** Walks from the root towards `leaf` until it has `arrived`. The siblings passed come lowest first. */
function descend(leaf: number, size: number, arrived: (node: Span) => boolean) {
  const siblings: Span[] = [];
  let node = { start: 0, end: size };
  while (!arrived(node)) {
    const { start, end } = node;
    let width = 1;
    while (width * 2 < end - start) width *= 2;
    const [left, right] = [
      { start, end: start + width },
      { start: start + width, end },
    ];
    siblings.unshift(leaf < left.end ? right : left);
    node = leaf < left.end ? left : right;
  }
  return { node, siblings };
}

const toLeaf = (index: number, size: number) => descend(index, size, ({ start, end }) => end - start === 1);

/** Down to the highest node that ends where the earlier tree did. */
const toEdge = (earlier: number, size: number) => descend(earlier - 1, size, ({ end }) => end === earlier);

const rootsOf = (spans: Span[], rootOf: RootOf): string[] =>
  spans.map(({ start, end }) => foldRoots(subtreesCovering(start, end).map(rootOf)));

/** `index` must be below `size`. */
export const inclusionProof = (index: number, size: number, rootOf: RootOf): string[] =>
  rootsOf(toLeaf(index, size).siblings, rootOf);

/** `earlier` must be from 1 to `size`. */
export function consistencyProof(earlier: number, size: number, rootOf: RootOf): string[] {
  const { node, siblings } = toEdge(earlier, size);
  // A node that starts at zero is the earlier tree, whose root the verifier has.
  return rootsOf(node.start === 0 ? siblings : [node, ...siblings], rootOf);
}

/** The root above a node, and the root of the tree that ends with that node. */
function climb({ node, siblings }: ReturnType<typeof descend>, hash: string, path: readonly string[]) {
  if (path.length !== siblings.length) return undefined;
  return path.reduce(
    ({ whole, prefix }, sibling, level) =>
      (siblings[level] as Span).start < node.start
        ? { whole: nodeHash(sibling, whole), prefix: nodeHash(sibling, prefix) }
        : { whole: nodeHash(whole, sibling), prefix },
    { whole: hash, prefix: hash },
  );
}

export const provesInclusion = (
  proof: readonly string[],
  leaf: string,
  index: number,
  head: TreeHead,
): boolean =>
  index >= 0 && index < head.size && climb(toLeaf(index, head.size), leaf, proof)?.whole === head.root;

export function provesConsistency(proof: readonly string[], earlier: TreeHead, later: TreeHead): boolean {
  if (earlier.size < 1 || earlier.size > later.size) return false;
  const descent = toEdge(earlier.size, later.size);
  const [hash, ...path] = descent.node.start === 0 ? [earlier.root, ...proof] : proof;
  const roots = hash === undefined ? undefined : climb(descent, hash, path);
  return roots?.prefix === earlier.root && roots.whole === later.root;
}
