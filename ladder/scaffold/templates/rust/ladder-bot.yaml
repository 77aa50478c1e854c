build: rustc --edition 2021 -O -o bot main.rs
run: ./bot
