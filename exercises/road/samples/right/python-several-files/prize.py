# Each class has a file of its own, and main.py imports them.
class Prize:
    def __init__(self, name, type, value):
        self.__name = name
        self.__type = type
        self.__value = value

    def getName(self):
        return self.__name

    def getType(self):
        return self.__type

    def getValue(self):
        return self.__value
