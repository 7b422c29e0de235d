"""What a study needs run, and with which settings."""
