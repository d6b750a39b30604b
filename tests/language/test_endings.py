import pytest

from appliance.language.en.endings import Ending, ending_of

SENTENCES = {
    Ending.UNFINISHED: [
        "I would like a ticket for the.",
        "Book a table for",
        "Can I pay with?",
        "What is the price of",
        "What about",
        "I need, um,",
        "I'd like",
        "I want to.",
        "Can I have?",
        "My name is",
        "Where is",
        "How much is",
        "Hello, I'm",
        "I have a meeting on",
        "A tea with some.",
        "What time do you open? I need a room for",
        "I'm looking. For",
        "Gimme",
    ],
    Ending.HESITANT: [
        "Um",
        "Two tickets and.",
        "Yes, but",
        "Well,",
        "So, could you",
        "Can you tell me?",
        "Can I",
        "I'd like some",
        "A sandwich, uh",
        "Get me it.",
    ],
    Ending.AMBIGUOUS: [
        "What can you help me with?",
        "Where are you from?",
        "What is it made of?",
        "Is the doctor in?",
        "I'd love to.",
        "Where is gate A?",
        "I was wondering...",
        "May",
        "",
    ],
    Ending.GREETING: ["Hello?", "Hi there.", "Good morning!", "Excuse me", "Hi, my name is Ada."],
    Ending.WHOLE: [
        "When do you close on Saturday?",
        "Turn the light on.",
        "Go on.",
        "Hold on",
        "I'd like to check in.",
        "What time is it?",
        "What do you have?",
        "That's all I need.",
        "What does it look like?",
        "Tell me where the lift is.",
        "Who are you?",
        "How are you?",
        "Thank you.",
        "Can you help me?",
        "Where am I?",
        "What can you do?",
        "What should I do?",
        "Yes, I do.",
        "Yes it is.",
        "No, I don't.",
        "I think so.",
        "At 9 am",
        "On the third of May.",
        "Uh-huh.",
        "Mm-hm",
        "How much is this?",
        "Say that again.",
        "Hello, where is the exit?",
        "That's it.",
        "Can you repeat that?",
    ],
}


@pytest.mark.parametrize(
    ("text", "ending"), [(text, ending) for ending, texts in SENTENCES.items() for text in texts]
)
def test_ending(text, ending):
    assert ending_of(text) is ending
