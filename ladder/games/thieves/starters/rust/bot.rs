//! A Thieves bot that takes the points that it can see. Start with `choose`, and try it with `ladder check`.

use crate::game::{Action, Move, View};
use crate::json::Json;
use crate::Random;

/// A new one plays each match, so keep what you learn in it.
pub struct Bot {
    random: Random,
    lower: [char; 6], // by card number: the face that was seen to go down
}

impl Bot {
    /// `_start` has the game, players, rules, seat, seed and params.
    pub fn new(_start: &Json, random: Random) -> Bot {
        Bot { random, lower: ['?'; 6] }
    }

    /// One of view.legal. `_time_left` is the CPU seconds that this move may take.
    pub fn choose<'a>(&mut self, view: &'a View, _time_left: f64) -> &'a Move {
        for event in &view.events {
            if let Some(face) = event.face_down {
                self.lower[event.cards[0]] = face;
            }
        }
        // Chance breaks ties.
        let worth = |one: &&Move| (gain(view, &self.row_after(view, one)), self.random.below(1000));
        view.legal.iter().max_by_key(worth).expect("a legal move")
    }

    fn row_after(&self, view: &View, one: &Move) -> String {
        let mut row: Vec<char> = view.row_faces.chars().collect();
        match one.action {
            Action::Place { card, left, flip } => {
                let face = if flip { self.lower[card] } else { view.faces.as_bytes()[card] as char };
                row.insert(if left { 0 } else { row.len() }, face);
            }
            Action::Carry { left: true } => row.rotate_left(1),
            Action::Carry { left: false } => row.rotate_right(1),
            Action::Swap { position } => row.swap(position, position + 1),
            Action::Flip { position } => row[position] = self.lower[view.row[position]],
            Action::Pass => {}
        }
        row.into_iter().collect()
    }
}

/// Roughly your points less your rival's. Only a new combination counts, and none on putting back.
fn gain(view: &View, row: &str) -> i32 {
    if view.phase == "put-back" {
        return 0;
    }
    let made = |faces: &str| (row.contains(faces) && !view.row_faces.contains(faces)) as i32;
    let for_black = 2 * made("BDB") + made("HWH") - 2 * made("WDW") - made("HBH");
    3 * made("DDD") + if view.seat == 0 { for_black } else { -for_black }
}
