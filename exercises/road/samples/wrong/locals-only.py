# The constructor sets local variables, without self.
class Character:
    def __init__(self, name):
        name = name
        money = 5
        experience = 0
        roadPosition = 0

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
