from fares import fare


def test_child():
    assert fare(15) == 1


def test_adult():
    assert fare(16) == 3
