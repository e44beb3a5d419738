import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import { critical, Moments, twoSided } from "./describe.js";

/** As in R, samples below this size get Mann-Whitney's exact p. */
const EXACT_BELOW = 50;
/** With ties, each pair of samples has a distribution of its own, so they must be smaller. */
const EXACT_TIED_TOTAL = 50;

export interface TTest {
  /** The first sample less the second, with its interval. */
  readonly difference: number;
  readonly low: number;
  readonly high: number;
  readonly t: number;
  readonly df: number;
  readonly p: number;
  /** Hedges' g for Welch's test, and Cohen's dz for the paired one. */
  readonly effect: number;
}

export interface RankTest {
  readonly u: number;
  readonly p: number;
  readonly exact: boolean;
  /** The rank-biserial correlation: 1 if every value of the first sample is the greater. */
  readonly effect: number;
}

function tTest(difference: number, error: number, df: number, spread: number, confidence: number): TTest {
  // Data without spread have no test. R refuses them too.
  if (!(error > 0)) return { difference, low: NaN, high: NaN, t: NaN, df: NaN, p: NaN, effect: NaN };
  const [t, margin] = [difference / error, critical(confidence, df) * error];
  const [low, high] = [difference - margin, difference + margin];
  return { difference, low, high, t, df, p: twoSided(t, df), effect: difference / spread };
}

export function welch(a: Moments, b: Moments, confidence: number): TTest {
  const [va, vb] = [a.variance / a.n, b.variance / b.n];
  const df = 1 / ((va / (va + vb)) ** 2 / (a.n - 1) + (vb / (va + vb)) ** 2 / (b.n - 1));
  const pooledDf = a.n + b.n - 2;
  const pooled = Math.sqrt(((a.n - 1) * a.variance + (b.n - 1) * b.variance) / pooledDf);
  return tTest(a.mean - b.mean, Math.sqrt(va + vb), df, pooled / (1 - 3 / (4 * pooledDf - 1)), confidence);
}

export function pairedT(differences: Iterable<number>, confidence: number): TTest {
  const { n, mean, variance } = Moments.of(differences);
  // Differences that are equal but for rounding would give an absurd t.
  const sd = Math.sqrt(variance) > 1e-12 * Math.abs(mean) ? Math.sqrt(variance) : 0;
  return tTest(mean, sd / Math.sqrt(n), n - 1, sd, confidence);
}

/** The two-sided test of two sorted samples. Tied values share their mean rank. */
export function mannWhitney(a: Float64Array, b: Float64Array): RankTest {
  const [m, n] = [a.length, b.length];
  if (m === 0 || n === 0) return { u: NaN, p: NaN, exact: false, effect: NaN };
  const small = m < EXACT_BELOW && n < EXACT_BELOW;
  // Ranks are doubled, to keep the mean ranks of ties whole.
  const ranks: number[] = [];
  let [sum, ties] = [0, 0];
  for (let i = 0, j = 0; i < m || j < n;) {
    const value = Math.min(i < m ? a[i] : Infinity, j < n ? b[j] : Infinity);
    const [before, from] = [i + j, i];
    while (a[i] === value) i++;
    while (b[j] === value) j++;
    const count = i + j - before;
    sum += (i - from) * (2 * before + count + 1);
    ties += count ** 3 - count;
    if (small) ranks.push(...Array<number>(count).fill(2 * before + count + 1));
  }
  const u = (sum - m * (m + 1)) / 2;
  const effect = (2 * u) / (m * n) - 1;
  if (small && (ties === 0 || m + n <= EXACT_TIED_TOTAL)) {
    const ways = ties === 0 ? untiedWays(ranks, m) : waysToSum(ranks, m);
    const total = (part: Float64Array): number => part.reduce((x, y) => x + y, 0);
    const tail = Math.min(total(ways.subarray(0, sum + 1)), total(ways.subarray(sum)));
    return { u, p: Math.min(1, (2 * tail) / total(ways)), exact: true, effect };
  }
  const variance = ((m * n) / 12) * (m + n + 1 - ties / ((m + n) * (m + n - 1)));
  const distance = Math.max(0, Math.abs(u - (m * n) / 2) - 0.5);
  return { u, p: distance > 0 ? 2 * normalCdf(-distance / Math.sqrt(variance), 0, 1) : 1, exact: false, effect };
}

const untied = new Map<string, Float64Array>();

function untiedWays(ranks: readonly number[], count: number): Float64Array {
  const key = `${count} of ${ranks.length}`;
  if (!untied.has(key)) untied.set(key, waysToSum(ranks, count));
  return untied.get(key)!;
}

/** For each sum, how many ways there are to choose `count` of the rising ranks that give it. */
function waysToSum(ranks: readonly number[], count: number): Float64Array {
  const size = count * ranks.at(-1)! + 1;
  const ways = Array.from({ length: count + 1 }, () => new Float64Array(size));
  ways[0][0] = 1;
  ranks.forEach((rank, seen) => {
    for (let chosen = Math.min(seen + 1, count); chosen >= Math.max(1, count - (ranks.length - 1 - seen)); chosen--) {
      const [from, to] = [ways[chosen - 1], ways[chosen]];
      for (let sum = (chosen - 1) * chosen; sum <= (chosen - 1) * rank; sum++) to[sum + rank] += from[sum];
    }
  });
  return ways[count];
}
