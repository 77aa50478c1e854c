// A Thieves bot that takes the points that it can see. Start with `choose`, and try it with `ladder check`.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <utility>

#include "game.hpp"

// A new one plays each match, so keep what you learn in it.
class Bot {
 public:
  // `start` has the game, players, rules, seat, seed and params.
  explicit Bot(const Json& start) : rng(static_cast<std::uint64_t>(start["seed"].number)) {}

  // One of view.legal. `time_left` is the CPU seconds that this move may take.
  Move choose(const View& view, [[maybe_unused]] double time_left) {
    for (const Event& event : view.events) {
      if (!event.face_down.empty()) lower[event.cards[0]] = event.face_down[0];
    }
    const Move* best = nullptr;
    double most = 0;
    for (const Move& move : view.legal) {
      const double worth = gain(view, row_after(view, move)) + rng() % 1000 / 2000.0;  // chance breaks ties
      if (!best || worth > most) best = &move, most = worth;
    }
    return *best;
  }

 private:
  std::mt19937_64 rng;           // take chance from here, and your matches can be repeated
  std::string lower = "??????";  // by card number: the face that was seen to go down

  std::string row_after(const View& view, const Move& move) const {
    std::string row = view.row_faces;
    if (move.verb == Verb::Place) {
      const char face = move.flip ? lower[move.card] : view.faces[move.card];
      return move.left ? face + row : row + face;
    }
    if (move.verb == Verb::Carry) {
      const auto cut = move.left ? 1 : row.size() - 1;
      return row.substr(cut) + row.substr(0, cut);
    }
    if (move.verb == Verb::Swap) std::swap(row[move.position], row[move.position + 1]);
    if (move.verb == Verb::Flip) row[move.position] = lower[view.row[move.position]];
    return row;
  }

  // Roughly your points less your rival's. Only a new combination counts, and none on putting back.
  static int gain(const View& view, const std::string& row) {
    const auto made = [&](const char* faces) {
      return row.find(faces) != std::string::npos && view.row_faces.find(faces) == std::string::npos;
    };
    const int for_black = 2 * made("BDB") + made("HWH") - 2 * made("WDW") - made("HBH");
    return view.phase == "put-back" ? 0 : 3 * made("DDD") + (view.seat == 0 ? for_black : -for_black);
  }
};
