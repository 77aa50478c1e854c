// What every page has.
"use strict";

// The address holds a replay's step or a table's order, so the skip link must leave it alone.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("content").focus();
});
