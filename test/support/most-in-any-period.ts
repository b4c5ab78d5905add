/** The most of these times that lie less than one period apart. */
export function mostInAnyPeriod(times, periodMs) {
  const sorted = times.toSorted((a, b) => a - b);
  let [first, most] = [0, 0];
  sorted.forEach((time, index) => {
    while (time - sorted[first] >= periodMs) first++;
    most = Math.max(most, index - first + 1);
  });
  return most;
}
