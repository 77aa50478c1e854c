run: node main.js
