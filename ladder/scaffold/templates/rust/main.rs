// A bot that plays at random. Start with `choose`, and try it with `ladder check`.
// Standard output is for the answers alone: eprintln! writes to your log.
#![allow(dead_code)]

mod json;

use json::Json;

/// A new one plays each match, so keep what you learn in it.
struct Bot {
    seat: usize,
    state: u64,
}

impl Bot {
    /// `start` has the game, players, rules, seat, seed and params.
    fn new(start: &Json) -> Bot {
        Bot { seat: start["seat"].number() as usize, state: start["seed"].number() as u64 }
    }

    /// From 0 up to `bound`. Take chance from here, and your matches can be repeated.
    fn random(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.state >> 33) as usize % bound
    }

    /// One of view["legal"]. The view also has scores, events and the game's own fields.
    /// `_time_left` is the CPU seconds that this move may take.
    fn choose(&mut self, view: &Json, _time_left: f64) -> String {
        let legal = view["legal"].items();
        legal[self.random(legal.len())].text().to_string()
    }
}

fn main() {
    let mut bot = None;
    for line in std::io::stdin().lines() {
        let message = Json::parse(&line.expect("a line of text"));
        match message["type"].text() {
            "start" => {
                bot = Some(Bot::new(&message));
                println!(r#"{{"ready": true}}"#);
            }
            "act" => {
                let bot = bot.as_mut().expect("`start` comes first");
                let chosen = bot.choose(&message["view"], message["time_left"].number());
                println!(r#"{{"move": {}}}"#, json::quote(&chosen));
            }
            _ => {} // `end` has no answer
        }
    }
}
