"""The one client for OpenAI-compatible model servers. Importing it loads neither Django nor openai."""

from cadau.llm.chat import Delta, Model, Reply, ToolCall, chat, complete, stream
from cadau.llm.embeddings import embed
from cadau.llm.endpoint import Endpoint, Usage

__all__ = ["Delta", "Endpoint", "Model", "Reply", "ToolCall", "Usage", "chat", "complete", "embed", "stream"]
