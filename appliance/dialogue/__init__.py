"""What to say: answers, forms and chat, as a pure function of immutable state."""
