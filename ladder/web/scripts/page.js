// What every page has.

import { one } from "ladder/web/scripts/dom.js";

// The address holds a replay's step or a table's order, so the skip link must leave it alone.
one(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  one("#content").focus();
});
