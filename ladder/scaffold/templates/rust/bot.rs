//! A bot that plays at random. Start with `choose`, and try it with `ladder check`.

use crate::game::{Move, View};
use crate::json::Json;
use crate::Random;

/// A new one plays each match, so keep what you learn in it.
pub struct Bot {
    random: Random,
}

impl Bot {
    /// `_start` has the game, players, rules, seat, seed and params.
    pub fn new(_start: &Json, random: Random) -> Bot {
        Bot { random }
    }

    /// One of view.legal. `_time_left` is the CPU seconds that this move may take.
    pub fn choose<'a>(&mut self, view: &'a View, _time_left: f64) -> &'a Move {
        &view.legal[self.random.below(view.legal.len())]
    }
}
