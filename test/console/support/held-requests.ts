import type { Page } from "playwright-core";

/** Holds up the page's requests whose address or body has this text, until what it gives is called. */
export async function holdRequests(page: Page, text: string): Promise<() => void> {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(/graphql|evidence/, async (route) => {
    const request = route.request();
    if (`${request.url()} ${request.postData()}`.includes(text)) await released;
    await route.fallback();
  });
  return release;
}
