"""Turkish lessons on model interpretability whose prose cannot drift from the code."""
