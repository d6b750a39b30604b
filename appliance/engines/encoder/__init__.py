"""The sentence encoder, and the tagger of dialogue acts on top of it."""
