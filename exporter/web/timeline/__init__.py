"""One object's timeline for people: where each moment goes, which lanes there are, the drawing, and the list."""
