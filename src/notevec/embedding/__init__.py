"""What every trainer returns and every later stage reads."""
