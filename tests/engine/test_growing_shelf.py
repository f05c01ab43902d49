import numpy as np

from sim.engine.growing_shelf import GrowingShelf


def test_lent_numbers_last_as_long_as_their_words_and_then_make_room():
    shelf = GrowingShelf()
    table = shelf.put([1, 2, 3])
    held = [shelf.lend(np.full(1000, number)) for number in range(10)]  # the buffer grows meanwhile
    length = len(shelf.words())
    del held[::2]
    for _ in range(100):
        shelf.lend(np.full(900, -1))
    assert len(shelf.words()) == length
    for number, (words, place) in zip(range(1, 10, 2), held, strict=True):
        assert words[place : place + 1000].tolist() == [number] * 1000
        assert words[table : table + 3].tolist() == [1, 2, 3]
