// Starts a person's match, and ends the one that this tab left behind.
"use strict";

const post = (path, body) =>
  fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

byId("new-match").addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = new FormData(event.target);
  try {
    const earlier = sessionStorage.getItem("match");
    if (earlier) await post(`${earlier}/leave`, {});
    const response = await post("play", { rivals: form.getAll("rival"), seat: Number(form.get("seat")) });
    const answer = await response.json();
    if (response.ok) location.assign(answer.page);
    else byId("problem").textContent = answer.error;
  } catch {
    byId("problem").textContent = "The server has stopped.";
  }
});
