/**
 * A browser tells only a file's name, so it stands for the one path that ends in that, or for a new
 * file. Undefined if several do.
 */
export function openedPath(name: string, paths: readonly string[]): string | undefined {
  const [only = name, other] = paths.filter((path) => `/${path}`.endsWith(`/${name}`));
  return other === undefined ? only : undefined;
}
