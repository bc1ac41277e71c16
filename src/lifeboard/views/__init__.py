"""Ways to look at cells. They draw arrays and numbers, and know nothing of worlds."""
