//! The moves, the view and the cards of Sticky Fingers, which the manual's page on the game describes.

use crate::json::{from_json, FromJson, Json};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Pawn { area: usize }, // 1 to 5
    Take { tool: String },
    Steal { loot: usize },
    Trade { burn: usize, draw: usize },
    Burn { tool: String },
    Sell { loot: usize, fence: usize },
    Skip,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub notation: String,
    pub action: Action,
}

impl FromJson for Move {
    fn from_json(json: &Json) -> Move {
        let (verb, rest) = json.text().split_once(' ').unwrap_or_default();
        let number = |at| rest.split([' ', ':']).nth(at).and_then(|word| word.parse().ok()).expect("a number");
        let action = match verb {
            "pawn" => Action::Pawn { area: number(0) },
            "take" => Action::Take { tool: rest.to_string() },
            "steal" => Action::Steal { loot: number(0) },
            "trade" => Action::Trade { burn: number(0), draw: number(1) },
            "burn" => Action::Burn { tool: rest.to_string() },
            "sell" => Action::Sell { loot: number(0), fence: number(1) },
            _ => Action::Skip,
        };
        Move { notation: json.to(), action }
    }
}

from_json! {
    Loot {
        kind: String,
        cost: Vec<String>,
    }

    Fence {
        buys: Vec<String>,
        bonus: i32,
    }

    Cards {
        loot: Vec<Loot>,    // by id
        fences: Vec<Fence>, // by id
    }

    Area {
        number: usize,
        kind: String,      // tools, loot, trades or fences
        pawns: Vec<usize>, // their owners' seats, in the order that they came
        tools: Vec<String>,
        loot: Vec<usize>,
        fences: Vec<usize>,
    }

    Event {
        seat: usize,
        r#move: Move,
        area: usize,
        paid: Vec<String>,
        points: i32,
        draws: usize,
        drawn: Option<Vec<String>>, // you see only the tools that you drew yourself
        value: Option<i32>,
    }

    View {
        seat: usize,
        legal: Vec<Move>,
        scores: Vec<i32>,   // by seat
        events: Vec<Event>, // since you were last asked
        mover: usize,
        round: usize,
        phase: String,       // pawn, take, steal, trade, burn or sell
        area: Option<usize>, // the one that is being resolved
        pawn: usize,
        due: usize,
        areas: Vec<Area>, // area 1 first
        trades_used: Vec<Vec<usize>>,
        specialities: Vec<String>, // by seat
        discounted: Vec<usize>,
        hand: Vec<String>,
        hand_sizes: Vec<usize>,   // by seat
        goods: Vec<Vec<usize>>,   // by seat
        values: Vec<Option<i32>>, // by loot id, where you know it
        revealed: Vec<usize>,
        tool_discards: Vec<String>,
        loot_discards: Vec<usize>,
        fence_discards: Vec<usize>,
        tool_deck: usize,
        loot_deck: usize,
        fence_deck: usize,
    }
}
