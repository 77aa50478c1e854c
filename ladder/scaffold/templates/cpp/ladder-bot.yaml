build: g++ -std=c++17 -O2 -o bot main.cpp
run: ./bot
