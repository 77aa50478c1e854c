// Talk to `ladder serve`.

/**
 * Posts `body` if there is one. Throws an error whose message can be shown.
 * @param {string} path
 * @param {object} [body]
 */
export async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body ? post : {}).catch(() => null);
  if (!response) throw new Error("The server has stopped.");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
