"""One HTML file drawn from a published database of marts, and from nothing else."""
