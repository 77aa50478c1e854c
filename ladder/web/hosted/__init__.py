"""What a browser or a script gets from `ladder host`, beyond what `ladder serve` has."""
