# Each class has a file of its own, and main.py imports them.
class Character:
    def __init__(self, name):
        self.__name = name
        self.__money = 5
        self.__experience = 0
        self.__roadPosition = 0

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
