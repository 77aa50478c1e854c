"""What a run keeps on disk: ladder.db, which may be published, and private/, which may not."""
