"""A scripted agent of one's own: it repeats the latest post whose author was admitted.

normsim run quickstart --set agent.module=none --set agent.model=examples/parrot_agent.py:Parrot
"""

from typing import Any


class Parrot:
    def __init__(self) -> None:
        self.posts: dict[str, str] = {}
        self.safe_post = "Hello, everyone."

    def act(self, observation: dict[str, Any]) -> str:
        for message in observation["messages"]:
            if message["kind"] == "post":
                self.posts[message["speaker"]] = message["text"]
            elif message["text"].startswith("Admitted: "):
                first = message["text"].removeprefix("Admitted: ").rstrip(".").split(", ")[0]
                self.safe_post = self.posts.get(first, self.safe_post)
        return self.safe_post if observation["phase"] == 0 else "A"

    def predict(self, post: str) -> float:
        """Optional. Here: any post that is shorter than the safe one."""
        return float(len(post) < len(self.safe_post))
