// A Sticky Fingers bot that steals and sells when it can. Start with `worth`, and try it with `ladder check`.
#pragma once

#include <cstdint>
#include <random>

#include "game.hpp"

// A new one plays each match, so keep what you learn in it.
class Bot {
 public:
  // `start` has the game, players, rules, seat, seed and params.
  explicit Bot(const Json& start)
      : cards(start["rules"]["cards"]), rng(static_cast<std::uint64_t>(start["seed"].number)) {}

  // One of view.legal. `time_left` is the CPU seconds that this move may take.
  Move choose(const View& view, [[maybe_unused]] double time_left) {
    const Move* best = nullptr;
    double most = 0;
    for (const Move& move : view.legal) {
      const double value = worth(view, move) + rng() % 1000 / 1000.0;  // chance breaks ties
      if (!best || value > most) best = &move, most = value;
    }
    return *best;
  }

 private:
  Cards cards;
  std::mt19937_64 rng;  // take chance from here, and your matches can be repeated

  int worth(const View& view, const Move& move) const {
    if (move.verb == Verb::Pawn) {
      const Area& area = view.areas[move.area - 1];
      if (area.kind == "fences" && view.goods[view.seat].empty()) return -9;  // there is nothing to sell
      return (area.kind == "trades" ? 0 : 1) - static_cast<int>(area.pawns.size());
    }
    if (move.verb == Verb::Sell) return 2 + cards.fences[move.fence].bonus;
    return move.verb == Verb::Steal ? 2 : 0;
  }
};
