# =+ is written for +=, so the money is replaced.
class Character:
    def __init__(self, name):
        self.__name = name
        self.__money = 5
        self.__experience = 0
        self.__roadPosition = 0

    def updateValues(self, type, value):
        if type == "money":
            self.__money =+ value
        elif type == "experience":
            self.__experience += value
