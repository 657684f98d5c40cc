"""Road Rage. README.md has the questions."""


class Prize:
    def __init__(self, name, type, value):
        self.__name = name
        self.__type = type
        self.__value = value

    # 1(b)(i)
    def getName(self):
        raise NotImplementedError("return the prize's name")

    def getType(self):
        return self.__type

    def getValue(self):
        return self.__value


class Character:
    # 1(c)(i)
    def __init__(self, name):
        raise NotImplementedError("set the four attributes that the getters below return")

    # 1(c)(ii)
    def updateValues(self, type, value):
        raise NotImplementedError("add the value to whichever attribute the type names")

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

# 1(b)(ii): store the prize that the question describes.


if __name__ == "__main__":
    print("Try things out here. allPrizes is", allPrizes)
