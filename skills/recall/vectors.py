"""Embeddings made comparable. Models differ in how alike they find unrelated texts, so that likeness is taken away."""

from collections.abc import Sequence

import numpy as np

Raw = Sequence[float] | np.ndarray

OPENING_SHARE = 0.5
# Ordinary messages about nothing in particular. Their mean vector is a model's centre.
BACKGROUND = """Good morning, how are you doing today?
Thanks, that was all I needed.
Who are you and what can you do?
Tell me something interesting.
Can you help me with a question?
What is the tallest mountain on Earth?
Rewrite this sentence so that it sounds more polite.
I have been feeling tired lately and I am not sure why.
Write a short poem about autumn.
What does this word mean?
Give me a few examples of that.
Why does my program crash when it starts?
Make a list of things to pack for the weekend.
Which of these two options would you pick?
Please check this for mistakes.
How long should I boil an egg?
早上好，今天过得怎么样？
谢谢，没有别的事了。
你是谁，你能做什么？
跟我说点有意思的事吧。
我想请教你一个问题。
世界上最高的山是哪一座？
把这句话改得客气一点。
我最近总觉得累，也不知道为什么。
写一首关于秋天的短诗。
这个词是什么意思？
给我举几个例子。
我的程序为什么一启动就崩溃？
列一下周末出门要带的东西。
这两个方案你会选哪一个？
帮我看看这里有没有错。
鸡蛋要煮多久？""".splitlines()


def centre_of(background: Sequence[Raw]) -> bytes:
    return np.mean([_unit(vector) for vector in background], axis=0).tobytes()


def centred(vector: Raw, centre: bytes) -> np.ndarray:
    return _unit(_unit(vector) - from_bytes(centre))


def skill_vector(notes: Raw, opening: Raw, centre: bytes) -> np.ndarray:
    """From the vectors of the two texts of `cards.gist`."""
    return centred(_unit(notes) + OPENING_SHARE * _unit(opening), centre)


def from_bytes(stored: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(stored, np.float32)


def _unit(vector: Raw) -> np.ndarray:
    array = np.asarray(vector, np.float32)
    return array / (np.linalg.norm(array) or np.float32(1))
