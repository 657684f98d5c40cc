"""Road Rage: the reference solution."""


class Prize:
    def __init__(self, name, type, value):
        self.__name = name
        self.__type = type
        self.__value = value

    # 1(b)(i)
    def getName(self):
        return self.__name

    def getType(self):
        return self.__type

    def getValue(self):
        return self.__value


class Character:
    # 1(c)(i)
    def __init__(self, name):
        self.__name = name
        self.__money = 5
        self.__experience = 0
        self.__roadPosition = 0

    # 1(c)(ii)
    def updateValues(self, type, value):
        if type == "money":
            self.__money += value
        elif type == "experience":
            self.__experience += value

    def getName(self):
        return self.__name

    def getMoney(self):
        return self.__money

    def getExperience(self):
        return self.__experience

    def getRoadPosition(self):
        return self.__roadPosition

    def changePosition(self, moves):
        self.__roadPosition += moves


allPrizes = [None] * 10

# 1(b)(ii)
allPrizes[3] = Prize("Box", "money", 25)
