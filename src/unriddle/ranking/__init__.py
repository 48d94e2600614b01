"""What all three jobs share once they have candidates: judging language, rescoring close calls, confidence."""
