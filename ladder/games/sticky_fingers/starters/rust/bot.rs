//! A Sticky Fingers bot that steals and sells when it can. Start with `worth`, and try it with `ladder check`.

use crate::game::{Action, Cards, Move, View};
use crate::json::Json;
use crate::Random;

/// A new one plays each match, so keep what you learn in it.
pub struct Bot {
    random: Random,
    cards: Cards,
}

impl Bot {
    /// `start` has the game, players, rules, seat, seed and params.
    pub fn new(start: &Json, random: Random) -> Bot {
        Bot { random, cards: start["rules"]["cards"].to() }
    }

    /// One of view.legal. `_time_left` is the CPU seconds that this move may take.
    pub fn choose<'a>(&mut self, view: &'a View, _time_left: f64) -> &'a Move {
        // Chance breaks ties.
        let worth = |one: &&Move| (self.worth(view, one), self.random.below(1000));
        view.legal.iter().max_by_key(worth).expect("a legal move")
    }

    fn worth(&self, view: &View, one: &Move) -> i32 {
        match one.action {
            Action::Pawn { area } => {
                let area = &view.areas[area - 1];
                let appeal = match area.kind.as_str() {
                    "fences" if view.goods[view.seat].is_empty() => -9, // there is nothing to sell
                    "trades" => 0,
                    _ => 1,
                };
                appeal - area.pawns.len() as i32
            }
            Action::Sell { fence, .. } => 2 + self.cards.fences[fence].bonus,
            Action::Steal { .. } => 2,
            _ => 0,
        }
    }
}
