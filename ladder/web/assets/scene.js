// Shows one step of a match, for a replay or for a person who is playing.
//
// The game's art file provides drawBoard(scene), and may provide drawAction, explainEnd and labelMove. A scene has:
//   view, before  the position after the step's move, and before it
//   event, events that move, or null; and all moves so far
//   viewer        a seat, or null where all is revealed
//   names, rules  by seat, with stand-ins; and the game's options
//   offer(node, wanted, asks)  makes a piece clickable, if `wanted` is true of any legal move
"use strict";

const FAULT_WORDS = {
  error: "raised an error",
  illegal: "gave an answer that was no legal move",
  timeout: "ran out of time",
  memory: "used too much memory",
  crash: "crashed",
  load: "could not be started",
};

// A fault's step is the number of moves made before it.
function faultBy(match, seat, step) {
  return match.faults.find((fault) => fault.seat === seat && (fault.step ?? 0) <= step);
}

function namesAt(match, step) {
  return match.bots.map((bot, seat) => (faultBy(match, seat, step - 1) ? `stand-in for ${bot}` : bot));
}

function explainFault(match, fault) {
  const standIn = match.bots.length > 2 ? " A stand-in plays its seat on, at random." : "";
  return `It ${FAULT_WORDS[fault.kind]}, so it comes last whatever its score.${standIn}`;
}

function sentences(match, step, scene, said, isOver) {
  const lines = [step ? `${scene.names[scene.events.at(-1).seat]} ${said}.` : "The match begins."];
  for (const fault of match.faults.filter((one) => (one.step ?? 0) === step)) {
    lines.push(`${step ? "Then " : ""}${match.bots[fault.seat]} forfeits (${fault.kind}): it ${FAULT_WORDS[fault.kind]}.`);
  }
  if (isOver) {
    const winners = match.bots.filter((_, seat) => match.ranks[seat] === 1 && !faultBy(match, seat, step));
    const result = winners.length > 1 ? `${winners.join(" and ")} draw` : `${winners[0] ?? "Nobody"} wins`;
    lines.push(`${result}; the final score is ${scene.view.scores.join("–")}.`, globalThis.explainEnd?.(scene) ?? "");
  }
  return lines.join(" ").trim();
}

function showStep(match, step, scene, said, isOver) {
  scene = { offer: (node) => node, names: namesAt(match, step), rules: match.rules, ...scene };
  byId("board").replaceChildren(drawBoard(scene));
  byId("action").replaceChildren(globalThis.drawAction?.(scene) ?? "");
  const mover = scene.event?.seat ?? scene.toMove;
  [...byId("scores").children].forEach((item, seat) => {
    let status = seat !== mover ? `seat ${seat}` : scene.event ? "moved" : "to move";
    if (isOver) status = match.ranks[seat] === 1 ? "★ first" : `rank ${match.ranks[seat]}`;
    if (faultBy(match, seat, step)) status = faultBy(match, seat, step - 1) ? "forfeited: stand-in" : "forfeited";
    item.querySelector(".score").textContent = scene.view.scores[seat];
    item.querySelector(".status").textContent = status;
    item.classList.toggle("moving", isOver ? match.ranks[seat] === 1 : seat === mover);
    item.classList.toggle("out", Boolean(faultBy(match, seat, step)));
  });
  byId("words").textContent = sentences(match, step, scene, said, isOver);
  return scene;
}
