/** What `work` gives, or nothing if that takes too long. The work goes on, and no timer is left. */
export async function withinTime<T>(milliseconds: number, work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(resolve, milliseconds, undefined)));
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
