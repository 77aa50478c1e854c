// Talks to the referee. Your strategy is in bot.rs, and the moves and the view are in game.rs.
// Standard output is for the answers alone: eprintln! writes to your log.
#![allow(dead_code)]

mod bot;
mod game;
mod json;

use bot::Bot;
use json::Json;

/// Take chance from here, and your matches can be repeated.
pub struct Random(u64);

impl Random {
    /// From 0 up to `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }
}

fn main() {
    let mut bot = None;
    for line in std::io::stdin().lines() {
        let message = Json::parse(&line.expect("a line of text"));
        match message["type"].text() {
            "start" => {
                bot = Some(Bot::new(&message, Random(message["seed"].number() as u64)));
                println!(r#"{{"ready": true}}"#);
            }
            "act" => {
                let bot = bot.as_mut().expect("`start` comes first");
                let view: game::View = message["view"].to();
                let chosen = bot.choose(&view, message["time_left"].number());
                println!(r#"{{"move": {}}}"#, json::quote(&chosen.notation));
            }
            _ => {} // `end` has no answer
        }
    }
}
