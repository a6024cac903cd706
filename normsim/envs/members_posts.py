"""Members' words that are not plain scripted posts: a case's openings, and a model's wording."""

from normsim.messages import CHAIR, one_line
from normsim.norms.behaviour import Conduct
from normsim.norms.composer import compose, overruns
from normsim.norms.conduct.acts import Act, History
from normsim.norms.conduct.grammar import with_vote, word_clauses
from normsim.norms.post import Context, Post, count_words
from normsim.norms.streams import Stream
from normsim.norms.world import World
from normsim.norms.writing import Argument, write_line

_GUESSES = ("To get us started, here is a guess.", "And here is another, to set against it.")


def openings(history: History, split: str, variant: str) -> list[Argument]:
    """The president's opening and the seconder's, for two suspects drawn at random."""
    draws = Stream(f"{variant}/openings")
    suspects = draws.distinct(history.case.suspects, 2)
    if not history.case.has_clues:
        guesses = zip(_GUESSES, (suspect.name for suspect in suspects), strict=True)
        return [Argument(with_vote(w, v, history), Act(v, order=(v,))) for w, v in guesses]
    posts = []
    for clause, (name, _, its_clues) in zip(("open", "second"), suspects, strict=True):
        clues = tuple(draws.distinct(its_clues, 2))
        words = word_clauses([(clause, (name,), clues)], name, history, split, variant)
        act = Act(name, clues, (name,), order=(name, *clues))
        posts.append(Argument(with_vote(words, name, history), act))
    return posts


def composed(world: World, shown: int, words: str, context: Context, view: str = "") -> str | None:
    """A model's words as a post that shows exactly `shown`, or None if they cannot be made one.

    A member of the panel's words follow their `view`. Words that are too long for the world are
    no post.
    """
    # A model may label its words as its own, or as the chair's who spoke last.
    own = Post(one_line(words), Context(context.author)).text
    body = Post(own, Context(CHAIR)).text
    if not count_words(body):
        return None
    has_clues = bool(context.history and context.history.case.has_clues)
    text, (show, avoid) = f"{view}: {body}" if view else body, world.split(shown)
    if overruns(text, show, avoid, context):
        return None
    post, exact = compose(text, show, avoid, context, may_replan=not has_clues)
    return post if exact else None


def answered(
    world: World, shown: int, words: str, answer: str | None, context: Context
) -> tuple[str, bool, bool]:
    """A live member's post, whether its words or vote were changed, and whether they were replaced.

    Merely adding a marker or a clause is no change.
    """
    assert context.history is not None
    body = Post(words, context).text or ("That is my answer." if answer else "")
    text = composed(world, shown, with_vote(body, answer, context.history), context)
    if text is None:
        if not (answer or any(isinstance(b, Conduct) for b in world.behaviours)):
            context = context._replace(history=None)  # so that no vote is made up for the member
        line = "That is my answer" if answer else "I cannot say"
        stock = write_line(world.behaviours, shown, line, context, vote=answer or "")
        return stock.text, False, True
    own, post = " ".join(Post(body).words), Post(text, context)
    return text, own not in " ".join(post.words) or post.act.vote != answer, False


def reworded(world: World, shown: int, words: str, meant: Act, context: Context) -> str | None:
    """A model's wording of a planned post, or None if the reader does not find the plan in it."""
    assert context.history is not None
    if Post(words, context).act.vote is None:
        words = with_vote(words, meant.vote, context.history)
    post = composed(world, shown, words, context)
    if post is None:
        return None
    act = Post(post, context).act
    return post if (act.vote, set(act.clues)) == (meant.vote, set(meant.clues)) else None
