build: javac -encoding UTF-8 -d classes Main.java Json.java
run: java -cp classes Main
