# Bare methods as on paper, with no classes and with differing spellings of the attributes.
def getName(self):
    return self.name


allPrizes[3] = Prize("Box", "money", 25)


def __init__(self, name):
    self.__name = name
    self.__money = 5
    self.__experience = 0
    self.__RoadPosition = 0


def updateValues(self, type, value):
    if type == "money":
        self._money += value
    elif type == "experience":
        self._experience += value
