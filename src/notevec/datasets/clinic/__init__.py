"""The synthetic clinic: seeded visit notes with a planted truth."""
