from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from assistant_site.core import waiting


def test_requests_to_a_server_that_answers_take_turns_and_give_their_threads_back():
    room, counts = waiting.WaitingRoom(), []
    room.on_change = counts.append

    def call(number):
        with room.waiting_on("server", member_id=1):
            return number

    with ThreadPoolExecutor(waiting.MOST_PER_MEMBER) as pool:
        assert list(pool.map(call, range(100))) == list(range(100))
    assert (counts[0], counts[-1]) == (1, 0)


def test_one_member_cannot_fill_the_room_for_another():
    room, counts = waiting.WaitingRoom(), []
    room.on_change = counts.append
    with ExitStack() as stack:
        for server in range(waiting.MOST_PER_MEMBER):
            stack.enter_context(room.waiting_on(server, member_id=1))
        with pytest.raises(waiting.Crowded):
            stack.enter_context(room.waiting_on("one more", member_id=1))
        stack.enter_context(room.waiting_on("one more", member_id=2))
        assert counts[-1] == waiting.MOST_PER_MEMBER + 1
