"""What the workflows in .github/ do. Each step is a `ladder github` command, run in the repository's root."""
