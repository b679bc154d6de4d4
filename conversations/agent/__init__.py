"""One round of an agent: its material, the model stream, its tools and their guards."""
