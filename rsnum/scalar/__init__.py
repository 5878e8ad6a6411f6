"""The scalar channel Y = √γ X + Z."""
