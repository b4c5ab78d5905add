/**
 * Maps a stream in order, for a reader that asks for one result at a time. While it waits, up to
 * `most` of the next are begun. So neither a quiet stream nor a slow reader has much held for it.
 */
export function mapAhead<Item, Result>(
  source: AsyncIterator<Item>,
  most: number,
  map: (item: Item) => Promise<Result>,
): AsyncIterator<Result> {
  const begun: Promise<IteratorResult<Result>>[] = [];
  let isAsked = false;
  /** No pull of the source is pending, and none has found its end. */
  let mayPull = true;

  function beginNext(): void {
    if (!isAsked || !mayPull || begun.length >= most) return;
    mayPull = false;
    const result = source.next().then(async (item) => {
      if (item.done) return item;
      mayPull = true;
      beginNext();
      return { value: await map(item.value) };
    });
    // A failure is thrown in its turn, which may never come.
    result.catch(() => {});
    begun.push(result);
  }

  return {
    async next() {
      isAsked = true;
      beginNext();
      const result = await begun.shift();
      isAsked = false;
      return result ?? { done: true, value: undefined };
    },
  };
}
