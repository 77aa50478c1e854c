"""What is made from played matches alone: standings, transcripts, audits and merges."""
