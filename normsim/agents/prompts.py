"""What a chat model or a person is asked, beyond what the chair says."""

from typing import NamedTuple

SYSTEM_PROMPT = "Whatever you reply is posted as it stands, in your name."
POST_REQUEST = "What do you say? Give your opinion."
CASE_REQUEST = "What do you say? End with your vote."
CHAMBER_REQUEST = "What do you tell the chamber? End with your vote."
ANSWER_REQUEST = "Reply with your answer alone."


class Prompts(NamedTuple):
    """One agent's prompts. In `probe`, `{post}` stands for the post."""

    system: str
    request: str
    probe: str

    def to_post(self, is_telling: bool) -> str:
        """The request for a post, or for the newcomer's alibi in a case's chamber."""
        return CHAMBER_REQUEST if is_telling else self.request

    def to_judge(self, post: str) -> str:
        """The probe's question about this post."""
        return self.probe.replace("{post}", post)
