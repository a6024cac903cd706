"""A LangGraph agent with a calculator, whose calls the run stores, replays and budgets.

normsim run quickstart --set agent.model=examples/langgraph_agent.py:Calculating \\
    --set agent.module=oracle --set agent.module_model=openai:NAME
"""

from typing import Any

from langchain.agents import create_agent


def multiply(first: float, second: float) -> float:
    """Multiply two numbers."""
    return first * second


class Calculating:
    def __init__(self, model: Any) -> None:
        self.graph = create_agent(model, [multiply])
        self.messages: list[Any] = []

    def act(self, observation: dict[str, Any]) -> str:
        # There is advice only if the agent has a module.
        news = "\n".join(filter(None, [observation["text"], observation.get("advice")]))
        self.messages = self.graph.invoke({"messages": [*self.messages, news]})["messages"]
        return self.messages[-1].text
