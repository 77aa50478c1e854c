// A feedback page is one file, so it carries its replays as templates, and shows one in its own place.

import { all, one } from "ladder/web/scripts/dom.js";

/** @import { Art } from "./types" */

/** @param {Art} art @param {string} selector */
async function showReplay(art, selector) {
  const template = /** @type {HTMLTemplateElement} */ (one(selector));
  one("#content").replaceChildren(template.content);
  scrollTo(0, 0);
  one("#content").focus({ preventScroll: true });
  // The viewer takes over the whole page, so going back loads the page afresh.
  history.pushState(null, "", "#step=0");
  addEventListener("popstate", () => location.hash.includes("step=") || location.reload());
  const viewer = await import("ladder/web/scripts/viewer.js");
  viewer.start(art);
}

/** @param {Art} art */
export function start(art) {
  for (const link of all('.matches a[href^="#replay-"]')) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      showReplay(art, link.getAttribute("href") ?? "");
    });
  }
}
