# The constructor takes its three numbers from the caller.
class Character:
    def __init__(self, name, money, experience, roadPosition):
        self.__name = name
        self.__money = money
        self.__experience = experience
        self.__roadPosition = roadPosition
