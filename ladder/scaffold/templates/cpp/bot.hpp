// A bot that plays at random. Start with `choose`, and try it with `ladder check`.
#pragma once

#include <cstdint>
#include <random>

#include "game.hpp"

// A new one plays each match, so keep what you learn in it.
class Bot {
 public:
  // `start` has the game, players, rules, seat, seed and params.
  explicit Bot(const Json& start) : rng(static_cast<std::uint64_t>(start["seed"].number)) {}

  // One of view.legal. `time_left` is the CPU seconds that this move may take.
  Move choose(const View& view, [[maybe_unused]] double time_left) {
    return view.legal[rng() % view.legal.size()];
  }

 private:
  std::mt19937_64 rng;  // take chance from here, and your matches can be repeated
};
