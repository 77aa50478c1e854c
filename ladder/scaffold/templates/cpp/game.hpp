// The moves and the view that every game has. Add your game's own fields here.
#pragma once

#include <string>
#include <vector>

#include "json.hpp"

struct Move {
  std::string notation;

  explicit Move(const Json& json) : notation(json.text) {}
};

struct View {
  int seat;
  std::vector<Move> legal;
  std::vector<double> scores;  // by seat
  Json json;                   // the whole view, with its events and the game's own fields

  explicit View(const Json& view) : json(view) {
    view["seat"].into(seat);
    view["legal"].into(legal);
    view["scores"].into(scores);
  }
};
