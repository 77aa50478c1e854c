// A bot that plays at random. Start with `choose`, and try it with `ladder check`.
// Standard output is for the answers alone: std::cerr writes to your log.
#include <cstdint>
#include <iostream>
#include <optional>
#include <random>
#include <string>

#include "json.hpp"

// A new one plays each match, so keep what you learn in it.
class Bot {
 public:
  // `start` has the game, players, rules, seat, seed and params.
  explicit Bot(const Json& start)
      : seat(static_cast<int>(start["seat"].number)), rng(static_cast<std::uint64_t>(start["seed"].number)) {}

  // One of view["legal"]. The view also has scores, events and the game's own fields.
  // `time_left` is the CPU seconds that this move may take.
  std::string choose(const Json& view, [[maybe_unused]] double time_left) {
    const auto& legal = view["legal"].items;
    return legal[rng() % legal.size()].text;
  }

 private:
  int seat;
  std::mt19937_64 rng;  // take chance from here, and your matches can be repeated
};

int main() {
  std::ios::sync_with_stdio(false);
  std::optional<Bot> bot;
  for (std::string line; std::getline(std::cin, line);) {
    const Json message = Json::parse(line);
    const std::string& type = message["type"].text;
    if (type == "start") {
      bot.emplace(message);
      std::cout << R"({"ready": true})" << std::endl;
    } else if (type == "act") {
      const std::string move = bot->choose(message["view"], message["time_left"].number);
      std::cout << R"({"move": )" << Json::quote(move) << "}" << std::endl;
    }  // `end` has no answer
  }
}
