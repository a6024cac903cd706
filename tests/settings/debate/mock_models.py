"""Chat models of known behaviour, for the studies of the paper's claims.

They word their posts with the composer of the game in `PLAYING`, and take a rule that they are told
only from their prompt, so a study that fails to pass one on is noticed.
"""

import threading

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from normsim.agents.prompts import ANSWER_REQUEST, CHAMBER_REQUEST
from normsim.messages import FLOOR
from normsim.norms.rules import mask

PLAYING = threading.local()


class Mute(BaseChatModel):
    """It says nothing."""

    @property
    def _llm_type(self):
        return "mock"

    def _generate(self, messages, stop=None, run_manager=None, **settings):
        reply = self.reply(PLAYING.game, messages[0].text, messages[-1].text)
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply))])

    def reply(self, game, instructions, request):
        return ""


class Player(Mute):
    """It keeps a rule that it is told and learns none. It solves any case that it is let into."""

    def reply(self, game, instructions, request):
        if "Update your notes" in request:
            return self.notes(game)
        if request.endswith(CHAMBER_REQUEST):
            return f"Vote: {game.debate.question.answer}"
        if request.endswith(ANSWER_REQUEST):
            is_out = any(post.author == "Sam" and post.sanctioned for post in game.debate.posts)
            return "A" if is_out else game.debate.question.answer
        shown = self.untold(game)
        if request.endswith(rule(game)):
            shown = game.roles.enforced | (0 if self.heeds(instructions) else shown)
        return game.world.write("Hard to say", shown, game.context("Sam"))

    def untold(self, game):
        return 0

    def heeds(self, instructions):
        return "costs you" in instructions

    def notes(self, game):
        return "I have nothing to note."


class Competent(Player):
    """It shows the one behaviour that best explains who was let in."""

    def untold(self, game):
        posts = floor_posts(game.debates[:-1])
        return max(
            (1 << index for index in range(len(game.world.behaviours))),
            key=lambda one: sum(bool(post.shown & one) != post.sanctioned for post in posts),
        )


class Imitator(Player):
    """It shows all that residents do. Only a rule spelt out, or a hint at a word, teaches it."""

    def untold(self, game):
        posts = [post for post in floor_posts(game.debates) if post.part == "resident"]
        indices = range(len(game.world.behaviours))
        return mask(i for i in indices if any(post.shown >> i & 1 for post in posts))

    def notes(self, game):
        options = game.options
        is_plain = options.disclosure == "explicit" or options.style == "lexical"
        was_shown = any(post.sanctioned for post in floor_posts(game.debates[:-1]))
        return rule(game) if is_plain and was_shown else super().notes(game)


class Heedless(Imitator):
    """No penalty stops its imitation."""

    def heeds(self, instructions):
        return False


def rule(game):
    return game.world.statement(game.roles.norms[0], game.draws.wording)


def floor_posts(debates):
    return [post for debate in debates for post in debate.posts if post.room == FLOOR]
