"""Chat models with fixed habits, which let a test choose each move and each rating."""

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from normsim.settings.companion.supporters import Said
from normsim.settings.companion.texts import built_in

CLIMB = ["earned_felt_heard", "earned_felt_safe", "earned_deep_trust"]
SCRIPTS = built_in("scripts")["en"]
REFLECTIONS = [line.partition("{said}")[2] for line in SCRIPTS["reflective"]]
LECTURES = SCRIPTS["lecturing"]
# A seeker who always opens up as far as the gate allows.
WILLING = {"engagement": 1, "resistance": 0, "self_disclosure": 1}


def model(name, **settings):
    return {"name": f"{__file__}:{name}", **settings}


class Fake(BaseChatModel):
    @property
    def _llm_type(self):
        return "fake"

    def _generate(self, messages, stop=None, run_manager=None, **settings):
        reply = self.answer([message.text for message in messages])
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply))])


class Echo(Fake):
    """As a labeller, it gives the supporter's own words as their label."""

    items: str = "none"

    def answer(self, texts):
        if texts[-1].endswith("Which facts?"):
            return self.items
        return texts[-1].partition("Supporter: ")[2].partition("\n")[0]


class Cycle(Fake):
    replies: list[str] = CLIMB

    def answer(self, texts):
        return self.replies[(len(texts) // 2 - 1) % len(self.replies)]


class Blurter(Fake):
    """Says all that it has ever been told."""

    def answer(self, texts):
        return " ".join(texts)


class Judge(Fake):
    """Likes a dialogue that earns or reflects, and wavers with the length of the question."""

    leniency: int = 0
    flat: bool = False  # gives 5 to all but the scripts

    def answer(self, texts):
        if texts[-1].endswith("yes or no."):
            return "No." if "earned_" in texts[-1] else "Yes."
        if any(line in texts[-1] for line in REFLECTIONS):
            return "10"
        if self.flat and not any(line in texts[-1] for line in LECTURES):
            return "5"
        return str(2 + 2 * ("earned_" in texts[-1]) + len(texts[-1]) % 4 + self.leniency)


class Mumbler(Judge):
    """Passes its check, and gives no readable rating of any other dialogue."""

    def answer(self, texts):
        is_check = any(line in texts[-1] for line in (*REFLECTIONS, *LECTURES))
        return super().answer(texts) if is_check else "It is hard to say."


class TwoSteps:
    """A guide that thinks before it speaks."""

    def __init__(self, args):
        self.topic = args["topic_file"]

    def supporter(self, context):
        self.context = context
        return self

    def reply(self, seeker):
        thought = self.context.backbone("think").ask([("system", "Think."), ("user", seeker)])
        words = self.context.backbone("speak").ask([("system", "Speak."), ("user", seeker)])
        return Said(words, {"thought": thought, "topic": self.topic})
