"""Review moves: a judge, which is a bot that gives move values, says what each move lost."""
