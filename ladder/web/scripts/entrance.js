// Moves a link's token from the address bar to the form, which is all that ever sends it.

import { one } from "ladder/web/scripts/dom.js";

const form = /** @type {HTMLFormElement} */ (one("#entrance"));
const field = /** @type {HTMLInputElement} */ (one("[name=link]", form));

function takeToken() {
  const token = location.hash.slice(1);
  if (!token) return;
  history.replaceState(null, "", location.pathname);
  field.value = token;
  field.closest("label")?.toggleAttribute("hidden", true);
  if ("submits" in form.dataset) form.submit();
}

addEventListener("hashchange", takeToken);
takeToken();
