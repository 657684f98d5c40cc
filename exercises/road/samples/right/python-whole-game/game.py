# A whole game at the top level, with input() and a module that is not installed.
import random
import time

from colorama import Fore, init
import pyfiglet

init()
print(pyfiglet.figlet_format("Road Rage"))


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


name = input("What is your name? ")
allPrizes = [Prize("Coin", "money", random.randint(1, 9)) for _ in range(10)]
allPrizes[3] = Prize("Box", "money", 25)
road = [None] * 50
while allPrizes:
    space = random.randint(0, 49)
    if road[space] is None:
        road[space] = allPrizes.pop()

character1 = Character(name)
newPosition = 0
while newPosition < 50:
    input("Press Enter to move")
    character1.changePosition(random.randint(1, 4))
    newPosition = character1.getRoadPosition()
    print(Fore.GREEN + str(newPosition))
    if newPosition < 50 and road[newPosition] is not None:
        prize = road[newPosition]
        character1.updateValues(prize.getType(), prize.getValue())
        print("Congratulations you are in position", newPosition, "and found", prize.getName())
        print("Money =", character1.getMoney(), "and experience =", character1.getExperience())
    time.sleep(1)
print("You reached the end of the road")
