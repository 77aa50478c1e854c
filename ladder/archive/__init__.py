"""What is made from a store alone: standings, transcripts, audits and merges."""
