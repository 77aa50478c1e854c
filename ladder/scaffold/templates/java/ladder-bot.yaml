build: javac -encoding UTF-8 -d classes Main.java Bot.java Game.java Json.java
run: java -cp classes Main
