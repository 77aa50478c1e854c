// Starts a person's match. It ends an earlier one only if this page has said that it would.

import { one } from "ladder/web/scripts/dom.js";
import { ask } from "ladder/web/scripts/server.js";

const form = /** @type {HTMLFormElement} */ (one("#new-match"));
const button = /** @type {HTMLButtonElement} */ (one("button", form));
const IN_PLAY_ALREADY = 409;

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = new FormData(form);
  button.disabled = true;
  ask("play", { rivals: fields.getAll("rival"), seat: Number(fields.get("seat")), replaces: form.dataset.replaces })
    .then(({ page }) => location.assign(page))
    .catch(({ message, status }) => {
      if (status === IN_PLAY_ALREADY) return location.reload();
      one("#problem").replaceChildren(message);
      button.disabled = false;
    });
});

// After Back, the page must tell of the match that it started.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
