// Talk to `ladder serve`.

const PATIENCE_MS = 30000;

/** A request that failed. Its message can be shown. */
export class ServerError extends Error {
  /**
   * @param {number} status It is 0 if there was no answer.
   * @param {string} [reason] What ladder itself said. A proxy that answers in its place gives none.
   */
  constructor(status, reason) {
    super(reason ?? wordsFor(status));
    this.status = status;
    this.hasReason = reason !== undefined;
  }
}

/** @param {number} status */
function wordsFor(status) {
  if (status === 0) return "The server cannot be reached.";
  if (status === 401) return "You are signed out.";
  return `The server gave an answer that this page cannot use (HTTP ${status}).`;
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/**
 * Posts `body` if there is one. Throws a ServerError.
 * @param {string} path
 * @param {object} [body]
 */
export async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(path, { ...(body && post), signal: AbortSignal.timeout(PATIENCE_MS) });
    answer = parsed(await response.text());
  } catch {
    throw new ServerError(0);
  }
  if (response.ok && answer) return answer;
  throw new ServerError(response.status, typeof answer?.error === "string" ? answer.error : undefined);
}
