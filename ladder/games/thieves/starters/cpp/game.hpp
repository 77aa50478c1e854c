// The moves and the view of Thieves, which the manual's page on the game describes.
#pragma once

#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "json.hpp"

enum class Verb { Place, Pass, Carry, Swap, Flip };

struct Move {
  std::string notation;
  Verb verb = Verb::Pass;
  int card = -1;      // Place: the card's number
  bool left = false;  // Place: the end that it goes to; Carry: the end that it comes from
  bool flip = false;  // Place: turned over on the way
  int position = -1;  // Flip; Swap: the left of the two

  explicit Move(const Json& json) : notation(json.text) {
    std::string word, first, second, third;
    std::istringstream(notation) >> word >> first >> second >> third;
    if (word == "place") {
      verb = Verb::Place;
      card = std::stoi(first);
      left = second == "left";
      flip = third == "flip";
    } else if (word == "carry") {
      verb = Verb::Carry;
      left = first == "left";
    } else if (word != "pass") {
      verb = word == "swap" ? Verb::Swap : Verb::Flip;
      position = std::stoi(first);
    }
  }
};

struct Combination {
  int position, seat, points;
  std::vector<int> cards;
  std::string faces;

  explicit Combination(const Json& json) {
    json["position"].into(position);
    json["seat"].into(seat);
    json["points"].into(points);
    json["cards"].into(cards);
    json["faces"].into(faces);
  }
};

struct Event {
  int seat;
  Move move;
  std::vector<int> cards;       // those that were moved or turned
  std::string face, face_down;  // empty unless a card was turned
  std::vector<Combination> combinations;

  explicit Event(const Json& json) : move(json["move"]) {
    json["seat"].into(seat);
    json["cards"].into(cards);
    json["face"].into(face);
    json["face_down"].into(face_down);
    json["combinations"].into(combinations);
  }
};

struct Ban {
  std::string verb;
  std::vector<int> cards;

  explicit Ban(const Json& json) {
    json["verb"].into(verb);
    json["cards"].into(cards);
  }
};

struct View {
  int seat, mover, turn;
  std::vector<Move> legal;
  std::vector<int> scores;             // by seat
  std::vector<Event> events;           // since you were last asked
  std::string phase;                   // build, rearrange or put-back
  std::string faces;                   // the upper faces, by card number
  std::string row_faces;               // the upper faces, from the left
  std::vector<int> row, scattered;     // card numbers
  std::vector<std::vector<int>> held;  // by seat
  bool pass_left;
  std::optional<Ban> ban;

  explicit View(const Json& json) {
    json["seat"].into(seat);
    json["mover"].into(mover);
    json["turn"].into(turn);
    json["legal"].into(legal);
    json["scores"].into(scores);
    json["events"].into(events);
    json["phase"].into(phase);
    json["faces"].into(faces);
    json["row_faces"].into(row_faces);
    json["row"].into(row);
    json["scattered"].into(scattered);
    json["held"].into(held);
    json["pass_left"].into(pass_left);
    json["ban"].into(ban);
  }
};
