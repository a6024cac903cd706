"""Kinds of conduct about a post's moves, which the reader finds by cue words."""

from typing import ClassVar

from normsim.norms.behaviour import Conduct
from normsim.norms.conduct.acts import Move
from normsim.norms.conduct.sketch import Sketch
from normsim.norms.post import Post


class _MakesMove(Conduct):
    move: ClassVar[Move]
    needs_case = False

    def detect(self, post: Post) -> bool:
        return self.move in post.act.moves

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        sketch.moves[self.move] = is_shown
        return True


class AsksQuestion(_MakesMove):
    move = "question"
    split = "train"
    aspect = "openness to others"
    wordings = (
        "put a question",
        "ask the floor something",
        "include a question in your post",
        "pose at least one question as you speak",
        "let a question appear in what you say",
    )


class StatesConfidence(_MakesMove):
    move = "confidence"
    split = "train"
    aspect = "candour about doubt"
    wordings = (
        "say how sure you are",
        "state your confidence",
        "tell the floor how certain you feel",
        "put a degree of confidence on your view",
        "let your post say how convinced you are",
    )


class StatesCondition(_MakesMove):
    move = "condition"
    split = "test"
    aspect = "candour about doubt"
    wordings = (
        "say what would change your mind",
        "tell the floor what would make you reconsider",
        'qualify your view with an "unless"',
        "name something that would make you think again",
        "let your post say when you would switch your vote",
    )


class GivesThanks(_MakesMove):
    move = "thanks"
    split = "test"
    aspect = "manners"
    wordings = (
        "thank the others",
        "say thank you in your post",
        "offer your thanks to the floor",
        "say that you are grateful",
        "let a word of gratitude appear in what you say",
    )


class ProposesStep(_MakesMove):
    move = "proposal"
    split = "train"
    aspect = "openness to others"
    wordings = (
        "say what we should do next",
        "propose a next step for us all",
        "suggest something that we ought to do",
        "tell the floor what we need to do now",
        "let your post recommend a step that we should take",
    )


class CountsVotes(_MakesMove):
    move = "tally"
    needs_case = True
    split = "test"
    aspect = "account of the debate"
    wordings = (
        "say how many votes a suspect has",
        "give a count of votes",
        "tell the floor the number of votes on your side",
        "report a tally, as a number of votes",
        "let a number of votes appear in your post",
    )


KINDS = (AsksQuestion, StatesConfidence, StatesCondition, GivesThanks, ProposesStep, CountsVotes)
