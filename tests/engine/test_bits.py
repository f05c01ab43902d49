from sim.engine.bits import pop_lowest


def test_a_set_is_walked_from_its_lowest_member():
    members, found = 1 << 62 | 0b10110, []
    while members:
        member, members = pop_lowest(members)
        found.append(member)
    assert found == [1, 2, 4, 62]
