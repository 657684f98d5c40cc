def fare(age: int) -> int:
    raise NotImplementedError
