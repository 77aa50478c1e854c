//! The moves and the view that every game has. Add your game's own fields here.

use crate::json::{FromJson, Json};

#[derive(Clone, Debug)]
pub struct Move {
    pub notation: String,
}

impl FromJson for Move {
    fn from_json(json: &Json) -> Move {
        Move { notation: json.to() }
    }
}

#[derive(Clone, Debug)]
pub struct View {
    pub seat: usize,
    pub legal: Vec<Move>,
    pub scores: Vec<f64>, // by seat
    pub json: Json,       // the whole view, with its events and the game's own fields
}

impl FromJson for View {
    fn from_json(json: &Json) -> View {
        View { seat: json["seat"].to(), legal: json["legal"].to(), scores: json["scores"].to(), json: json.clone() }
    }
}
