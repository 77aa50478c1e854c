// Starts a person's match, and ends the one that this tab left behind.

import { one } from "ladder/web/scripts/dom.js";
import { ask } from "ladder/web/scripts/server.js";

const form = /** @type {HTMLFormElement} */ (one("#new-match"));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = new FormData(form);
  const earlier = sessionStorage.getItem("match");
  if (earlier) await ask(`${earlier}/leave`, {}).catch(() => {}); // it may have ended already
  ask("play", { rivals: fields.getAll("rival"), seat: Number(fields.get("seat")) })
    .then(({ page }) => location.assign(page))
    .catch(({ message }) => one("#problem").replaceChildren(message));
});
