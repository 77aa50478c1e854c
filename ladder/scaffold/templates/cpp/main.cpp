// Talks to the referee. Your strategy is in bot.hpp, and the moves and the view are in game.hpp.
// Standard output is for the answers alone: std::cerr writes to your log.
#include <iostream>
#include <optional>
#include <string>

#include "bot.hpp"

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
      const Move move = bot->choose(View(message["view"]), message["time_left"].number);
      std::cout << R"({"move": )" << Json::quote(move.notation) << "}" << std::endl;
    }  // `end` has no answer
  }
}
