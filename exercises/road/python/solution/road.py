"""Road Rage: the reference solution."""


class Prize:
    def __init__(self, name: str, type: str, value: int) -> None:
        self.__name = name
        self.__type = type
        self.__value = value

    # 1(b)(i)
    def getName(self) -> str:
        return self.__name

    def getType(self) -> str:
        return self.__type

    def getValue(self) -> int:
        return self.__value


class Character:
    # 1(c)(i)
    def __init__(self, name: str) -> None:
        self.__name = name
        self.__money = 5
        self.__experience = 0
        self.__roadPosition = 0

    # 1(c)(ii)
    def updateValues(self, type: str, value: int) -> None:
        if type == "money":
            self.__money += value
        elif type == "experience":
            self.__experience += value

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

# 1(b)(ii)
allPrizes[3] = Prize("Box", "money", 25)
