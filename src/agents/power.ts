/** `base ** exponent`, with the same bits on every version of Node. The operator's last bit differs between them. */
export function power(base: number, exponent: number): number {
  if (!Number.isInteger(exponent) || Math.abs(exponent) > 1024) {
    const isPlain = base > 0 && base < Infinity && Number.isFinite(exponent);
    if (!isPlain) return base ** exponent;
    const whole = Math.abs(exponent) > 1024 ? 0 : Math.trunc(exponent);
    const rest = exponent - whole;
    return power(base, whole) * (rest === 0.5 ? Math.sqrt(base) : Math.exp(rest * Math.log(base)));
  }
  let product = 1;
  for (let left = Math.abs(exponent), square = base; left > 0; left >>= 1, square *= square)
    if (left & 1) product *= square;
  return exponent < 0 ? 1 / product : product;
}
