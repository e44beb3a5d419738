import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import { Moments } from "../../system/moments.js";
import { critical, twoSided } from "./describe.js";

/** Two samples below this size get Mann-Whitney's exact p. */
export const EXACT_BELOW = 50;

/** What a test does not give is NaN. */
export interface SampleTest {
  /** The first sample less the second, with its interval. */
  readonly difference: number;
  readonly low: number;
  readonly high: number;
  /** t or U. */
  readonly statistic: number;
  readonly df: number;
  readonly exact: boolean;
  readonly p: number;
  /** Hedges' g, Cohen's dz for pairs, or the rank-biserial r, which is 1 if each of the first sample is the greater. */
  readonly effect: number;
}

const NO_TEST = { difference: NaN, low: NaN, high: NaN, statistic: NaN, df: NaN, exact: false, p: NaN, effect: NaN };

function tTest(difference: number, error: number, df: number, spread: number, confidence: number): SampleTest {
  // Data without spread have no test. R refuses them too.
  if (!(error > 0)) return { ...NO_TEST, difference };
  const [t, margin] = [difference / error, critical(confidence, df) * error];
  const [low, high] = [difference - margin, difference + margin];
  return { difference, low, high, statistic: t, df, exact: false, p: twoSided(t, df), effect: difference / spread };
}

export function welch(a: Moments, b: Moments, confidence: number): SampleTest {
  const [va, vb] = [a.variance / a.n, b.variance / b.n];
  const df = 1 / ((va / (va + vb)) ** 2 / (a.n - 1) + (vb / (va + vb)) ** 2 / (b.n - 1));
  const pooledDf = a.n + b.n - 2;
  const pooled = Math.sqrt(((a.n - 1) * a.variance + (b.n - 1) * b.variance) / pooledDf);
  return tTest(a.mean - b.mean, Math.sqrt(va + vb), df, pooled / (1 - 3 / (4 * pooledDf - 1)), confidence);
}

export function pairedT(differences: Iterable<number>, confidence: number): SampleTest {
  const { n, mean, sd } = Moments.of(differences);
  // Differences that are equal but for rounding would give an absurd t.
  return tTest(mean, sd > 1e-12 * Math.abs(mean) ? sd / Math.sqrt(n) : 0, n - 1, sd, confidence);
}

/** The two-sided test of two sorted samples. Tied values share their mean rank. */
export function mannWhitney(a: Float64Array, b: Float64Array): SampleTest {
  const [m, n] = [a.length, b.length];
  if (m === 0 || n === 0) return NO_TEST;
  let [rankSum, ties] = [0, 0];
  const counts: number[] = [];
  for (let i = 0, j = 0; i < m || j < n;) {
    const value = Math.min(i < m ? a[i] : Infinity, j < n ? b[j] : Infinity);
    const [before, from] = [i + j, i];
    while (a[i] === value) i++;
    while (b[j] === value) j++;
    const count = i + j - before;
    rankSum += (i - from) * (before + (count + 1) / 2);
    ties += count ** 3 - count;
    counts.push(count);
  }
  const u = rankSum - (m * (m + 1)) / 2;
  const test = { ...NO_TEST, statistic: u, effect: (2 * u) / (m * n) - 1 };
  if (m < EXACT_BELOW && n < EXACT_BELOW) {
    const ways = waysOf(m, n, counts);
    const isAsFar = (twice: number): boolean => Math.abs(twice - m * n) >= Math.abs(2 * u - m * n);
    const asFar = ways.reduce((sum, count, twice) => (isAsFar(twice) ? sum + count : sum), 0);
    return { ...test, p: asFar / ways.reduce((sum, count) => sum + count), exact: true };
  }
  const variance = ((m * n) / 12) * (m + n + 1 - ties / ((m + n) * (m + n - 1)));
  const distance = Math.max(0, Math.abs(u - (m * n) / 2) - 0.5);
  return { ...test, p: distance > 0 ? 2 * normalCdf(-distance / Math.sqrt(variance), 0, 1) : 1 };
}

/** Samples without ties share theirs, by size. */
const untied = new Map<string, Float64Array>();

/** For each value of 2U, in how many ways m of the values give it. `counts` has how often each value comes, in order. */
function waysOf(m: number, n: number, counts: readonly number[]): Float64Array {
  const key = counts.length === m + n ? `${m} ${n}` : "";
  if (untied.has(key)) return untied.get(key)!;
  // ways[i] is for the values so far, with i of them in the first sample.
  const ways = Array.from({ length: m + 1 }, (_, i) => new Float64Array(2 * i * n + 1));
  ways[0][0] = 1;
  let seen = 0;
  for (const count of counts) {
    for (let i = Math.min(m, seen); i >= Math.max(0, seen - n); i--) {
      const [from, below] = [ways[i], seen - i];
      for (let taken = 1, choices = count; taken <= Math.min(count, m - i); choices *= (count - taken) / ++taken) {
        if (below + count - taken > n) continue;
        // Each one taken is above `below` of the second sample, and ties with the rest of its kind.
        const [to, shift] = [ways[i + taken], taken * (2 * below + count - taken)];
        for (let twice = 0; twice <= 2 * i * below; twice++) to[twice + shift] += choices * from[twice];
      }
    }
    seen += count;
  }
  if (key) untied.set(key, ways[m]);
  return ways[m];
}
