//! The moves and the view of Thieves, which the manual's page on the game describes.

use crate::json::{from_json, FromJson, Json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Place { card: usize, left: bool, flip: bool }, // `left` is the end that it goes to
    Pass,
    Carry { left: bool },     // the end that it comes from
    Swap { position: usize }, // the left of the two
    Flip { position: usize },
}

#[derive(Clone, Debug)]
pub struct Move {
    pub notation: String,
    pub action: Action,
}

impl FromJson for Move {
    fn from_json(json: &Json) -> Move {
        let words: Vec<&str> = json.text().split(' ').collect();
        let number = || words[1].parse().expect("a number");
        let action = match words[0] {
            "place" => Action::Place { card: number(), left: words[2] == "left", flip: words.len() > 3 },
            "carry" => Action::Carry { left: words[1] == "left" },
            "swap" => Action::Swap { position: number() },
            "flip" => Action::Flip { position: number() },
            _ => Action::Pass,
        };
        Move { notation: json.to(), action }
    }
}

from_json! {
    Combination {
        position: usize,
        cards: Vec<usize>,
        faces: String,
        seat: usize,
        points: i32,
    }

    Event {
        seat: usize,
        r#move: Move,
        cards: Vec<usize>,  // those that were moved or turned
        face: Option<char>, // if a card was turned
        face_down: Option<char>,
        combinations: Vec<Combination>,
    }

    Ban {
        verb: String,
        cards: Vec<usize>,
    }

    View {
        seat: usize,
        legal: Vec<Move>,
        scores: Vec<i32>,   // by seat
        events: Vec<Event>, // since you were last asked
        mover: usize,
        turn: usize,
        phase: String,     // build, rearrange or put-back
        faces: String,     // the upper faces, by card number
        row: Vec<usize>,   // card numbers, from the left
        row_faces: String, // the upper faces, from the left
        scattered: Vec<usize>,
        held: Vec<Vec<usize>>, // by seat
        pass_left: bool,
        ban: Option<Ban>,
    }
}
