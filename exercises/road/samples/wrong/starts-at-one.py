# The character starts at road position 1.
class Character:
    def __init__(self, name):
        self.__name = name
        self.__money = 5
        self.__experience = 0
        self.__roadPosition = 1
