"""Who meets whom. Each format is one module, and no other package asks which one it has."""
