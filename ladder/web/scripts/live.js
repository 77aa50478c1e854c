// Under `ladder serve`: keep the progress, and the parts marked data-live, up to date.

import { all, one } from "ladder/web/scripts/dom.js";

const POLL_MS = 1500;
const bar = one("#progress");
let edition = document.body.dataset.edition;

async function renewParts() {
  const fresh = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
  const [olds, news] = [document, fresh].map((page) => all("[data-live]", page));
  if (olds.map(({ id }) => id).join() !== news.map(({ id }) => id).join()) return location.reload();
  for (const [at, old] of olds.entries()) old.replaceWith(news[at]);
  dispatchEvent(new Event("renewed"));
}

async function poll() {
  try {
    /** @type {{edition: string, matches: number, planned: number, words: string}} */
    const status = await (await fetch("/status.json")).json();
    bar.hidden = !status.words;
    one("span", bar).textContent = status.words;
    Object.assign(one("progress", bar), { max: status.planned || 1, value: status.matches });
    if (status.edition !== edition && document.querySelector("[data-live]")) await renewParts();
    edition = status.edition;
  } catch {
    bar.hidden = false;
    one("span", bar).textContent = "The server has stopped, so this page is no longer updated.";
  }
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);
