"""All that is worked out from stored matches."""
