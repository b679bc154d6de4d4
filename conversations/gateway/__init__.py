"""An OpenAI-compatible door: an app gains the workspace's skills by changing its base URL."""
