// The moves, the view and the cards of Sticky Fingers, which the manual's page on the game describes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "json.hpp"

enum class Verb { Pawn, Take, Steal, Trade, Burn, Sell, Skip };

struct Move {
  std::string notation;
  Verb verb = Verb::Skip;
  int area = -1;             // Pawn: 1 to 5
  std::string tool;          // Take, Burn
  int loot = -1;             // Steal, Sell
  int fence = -1;            // Sell
  int burn = -1, draw = -1;  // Trade

  explicit Move(const Json& json) : notation(json.text) {
    const std::string word = notation.substr(0, notation.find(' '));
    if (word == "skip") return;
    const std::string rest = notation.substr(word.size() + 1);
    const std::string last = rest.substr(rest.find_last_of(" :") + 1);
    if (word == "pawn") verb = Verb::Pawn, area = std::stoi(rest);
    if (word == "take") verb = Verb::Take, tool = rest;
    if (word == "burn") verb = Verb::Burn, tool = rest;
    if (word == "steal") verb = Verb::Steal, loot = std::stoi(rest);
    if (word == "sell") verb = Verb::Sell, loot = std::stoi(rest), fence = std::stoi(last);
    if (word == "trade") verb = Verb::Trade, burn = std::stoi(rest), draw = std::stoi(last);
  }
};

struct Loot {
  std::string kind;
  std::vector<std::string> cost;

  explicit Loot(const Json& json) {
    json["kind"].into(kind);
    json["cost"].into(cost);
  }
};

struct Fence {
  std::vector<std::string> buys;
  int bonus;

  explicit Fence(const Json& json) {
    json["buys"].into(buys);
    json["bonus"].into(bonus);
  }
};

struct Cards {
  std::vector<Loot> loot;     // by id
  std::vector<Fence> fences;  // by id

  explicit Cards(const Json& json) {
    json["loot"].into(loot);
    json["fences"].into(fences);
  }
};

struct Area {
  int number;
  std::string kind;        // tools, loot, trades or fences
  std::vector<int> pawns;  // their owners' seats, in the order that they came
  std::vector<std::string> tools;
  std::vector<int> loot, fences;

  explicit Area(const Json& json) {
    json["number"].into(number);
    json["kind"].into(kind);
    json["pawns"].into(pawns);
    json["tools"].into(tools);
    json["loot"].into(loot);
    json["fences"].into(fences);
  }
};

struct Event {
  int seat, area, points, draws;
  Move move;
  std::vector<std::string> paid, drawn;  // you see only the tools that you drew yourself
  std::optional<int> value;

  explicit Event(const Json& json) : move(json["move"]) {
    json["seat"].into(seat);
    json["area"].into(area);
    json["points"].into(points);
    json["draws"].into(draws);
    json["paid"].into(paid);
    json["drawn"].into(drawn);
    json["value"].into(value);
  }
};

struct View {
  int seat, mover, round, pawn, due;
  std::vector<Move> legal;
  std::vector<int> scores, hand_sizes;  // by seat
  std::vector<Event> events;            // since you were last asked
  std::string phase;                    // pawn, take, steal, trade, burn or sell
  std::optional<int> area;              // the one that is being resolved
  std::vector<Area> areas;              // area 1 first
  std::vector<std::vector<int>> trades_used;
  std::vector<std::string> specialities;   // by seat
  std::vector<std::vector<int>> goods;     // by seat
  std::vector<std::optional<int>> values;  // by loot id, where you know it
  std::vector<std::string> hand, tool_discards;
  std::vector<int> discounted, revealed, loot_discards, fence_discards;
  int tool_deck, loot_deck, fence_deck;

  explicit View(const Json& json) {
    json["seat"].into(seat);
    json["mover"].into(mover);
    json["round"].into(round);
    json["pawn"].into(pawn);
    json["due"].into(due);
    json["legal"].into(legal);
    json["scores"].into(scores);
    json["hand_sizes"].into(hand_sizes);
    json["events"].into(events);
    json["phase"].into(phase);
    json["area"].into(area);
    json["areas"].into(areas);
    json["trades_used"].into(trades_used);
    json["specialities"].into(specialities);
    json["goods"].into(goods);
    json["values"].into(values);
    json["hand"].into(hand);
    json["tool_discards"].into(tool_discards);
    json["discounted"].into(discounted);
    json["revealed"].into(revealed);
    json["loot_discards"].into(loot_discards);
    json["fence_discards"].into(fence_discards);
    json["tool_deck"].into(tool_deck);
    json["loot_deck"].into(loot_deck);
    json["fence_deck"].into(fence_deck);
  }
};
