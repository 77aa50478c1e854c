// Under `ladder serve`: keep the progress, and the parts marked data-live, up to date.
"use strict";

(() => {
  const POLL_MS = 1500;
  const bar = document.getElementById("progress");
  let edition = document.body.dataset.edition;

  async function renewParts() {
    const fresh = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
    const [olds, news] = [document, fresh].map((page) => [...page.querySelectorAll("[data-live]")]);
    if (olds.map(({ id }) => id).join() !== news.map(({ id }) => id).join()) return location.reload();
    olds.forEach((old, at) => old.replaceWith(news[at]));
    dispatchEvent(new Event("renewed"));
  }

  async function poll() {
    try {
      const status = await (await fetch("/status.json")).json();
      bar.hidden = !status.words;
      bar.querySelector("span").textContent = status.words;
      Object.assign(bar.querySelector("progress"), { max: status.planned || 1, value: status.matches });
      if (status.edition !== edition && document.querySelector("[data-live]")) await renewParts();
      edition = status.edition;
    } catch {
      bar.hidden = false;
      bar.querySelector("span").textContent = "The server has stopped, so this page is no longer updated.";
    }
    setTimeout(poll, POLL_MS);
  }

  setTimeout(poll, POLL_MS);
})();
