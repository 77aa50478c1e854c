//! Just enough JSON for the referee's messages, which are always well formed.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::str::Chars;

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

impl Json {
    pub fn parse(line: &str) -> Json {
        read(&mut line.chars().peekable())
    }

    /// As whichever type is wanted.
    pub fn to<T: FromJson>(&self) -> T {
        T::from_json(self)
    }

    /// For a key that may be missing, as in `start["params"].get_or("depth", 3)`.
    pub fn get_or<T: FromJson>(&self, key: &str, otherwise: T) -> T {
        match self {
            Json::Object(fields) => fields.get(key).map_or(otherwise, Json::to),
            other => panic!("{other:?} is not an object"),
        }
    }

    pub fn number(&self) -> f64 {
        match self {
            Json::Number(number) => *number,
            other => panic!("{other:?} is not a number"),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Json::Text(text) => text,
            other => panic!("{other:?} is not text"),
        }
    }

    pub fn items(&self) -> &[Json] {
        match self {
            Json::Array(items) => items,
            other => panic!("{other:?} is not an array"),
        }
    }
}

impl std::ops::Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        match self {
            Json::Object(fields) if fields.contains_key(key) => &fields[key],
            _ => panic!("the message has no {key}"),
        }
    }
}

pub trait FromJson {
    fn from_json(json: &Json) -> Self;
}

macro_rules! plain_values {
    ($($kind:ty => $read:expr;)*) => {
        $(impl FromJson for $kind {
            fn from_json(json: &Json) -> $kind {
                $read(json)
            }
        })*
    };
}

plain_values! {
    f64 => Json::number;
    i32 => |json: &Json| json.number() as i32;
    usize => |json: &Json| json.number() as usize;
    bool => |json: &Json| *json == Json::Bool(true);
    char => |json: &Json| json.text().chars().next().expect("a letter");
    String => |json: &Json| json.text().to_string();
}

impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(json: &Json) -> Vec<T> {
        json.items().iter().map(Json::to).collect()
    }
}

impl<T: FromJson> FromJson for Option<T> {
    fn from_json(json: &Json) -> Option<T> {
        (*json != Json::Null).then(|| json.to())
    }
}

/// Declares structs whose fields are read from the keys of the same names.
#[allow(unused_macros)]
macro_rules! from_json {
    ($($name:ident { $($field:ident: $kind:ty,)* })*) => {
        $(#[derive(Clone, Debug)]
        pub struct $name {
            $(pub $field: $kind,)*
        }

        impl FromJson for $name {
            fn from_json(json: &Json) -> $name {
                $name { $($field: json[stringify!($field).trim_start_matches("r#")].to(),)* }
            }
        })*
    };
}
#[allow(unused_imports)]
pub(crate) use from_json;

pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The next character that is no separator.
fn peek(input: &mut Peekable<Chars>) -> char {
    while input.next_if(|c| " ,:".contains(*c)).is_some() {}
    *input.peek().expect("the message is cut short")
}

fn read(input: &mut Peekable<Chars>) -> Json {
    match peek(input) {
        '"' => Json::Text(read_text(input)),
        '[' => {
            let mut items = Vec::new();
            input.next();
            while peek(input) != ']' {
                items.push(read(input));
            }
            input.next();
            Json::Array(items)
        }
        '{' => {
            let mut fields = BTreeMap::new();
            input.next();
            while peek(input) != '}' {
                fields.insert(read_text(input), read(input));
            }
            input.next();
            Json::Object(fields)
        }
        _ => {
            let word: String = std::iter::from_fn(|| input.next_if(|c| !" ,]}".contains(*c))).collect();
            match word.as_str() {
                "null" => Json::Null,
                "true" | "false" => Json::Bool(word == "true"),
                _ => Json::Number(word.parse().expect("a number")),
            }
        }
    }
}

fn read_text(input: &mut Peekable<Chars>) -> String {
    let mut text = String::new();
    input.next();
    while let Some(c) = input.next().filter(|c| *c != '"') {
        text.push(if c == '\\' { read_escape(input) } else { c });
    }
    text
}

fn read_escape(input: &mut Peekable<Chars>) -> char {
    match input.next().expect("an escape") {
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        // Only control characters come this way; the rest is UTF-8.
        'u' => u8::from_str_radix(&input.take(4).collect::<String>(), 16).expect("a code") as char,
        other => other,
    }
}
