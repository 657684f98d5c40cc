"""Road Rage. README.md has the questions."""


class Prize:
    def __init__(self, name: str, type: str, value: int) -> None:
        self.__name = name
        self.__type = type
        self.__value = value

    # 1(b)(i)
    def getName(self) -> str:
        raise NotImplementedError("return the prize's name")

    def getType(self) -> str:
        return self.__type

    def getValue(self) -> int:
        return self.__value


class Character:
    # 1(c)(i)
    def __init__(self, name: str) -> None:
        raise NotImplementedError("set the four attributes that the getters below return")

    # 1(c)(ii)
    def updateValues(self, type: str, value: int) -> None:
        raise NotImplementedError("add the value to whichever attribute the type names")

    def getName(self) -> str:
        return self.__name

    def getMoney(self) -> int:
        return self.__money

    def getExperience(self) -> int:
        return self.__experience

    def getRoadPosition(self) -> int:
        return self.__roadPosition

    def changePosition(self, moves: int) -> None:
        self.__roadPosition += moves


allPrizes: list[object] = [None] * 10

# 1(b)(ii): store the prize that the question describes.


if __name__ == "__main__":
    print("Try things out here. allPrizes is", allPrizes)
